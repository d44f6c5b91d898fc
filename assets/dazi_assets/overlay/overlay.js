// Shows what Dazi sends. Words are only ever set as text.
import { Voice } from "./voice.js";

const SAMPLES = {
  en: ["viewer", "This is the comment being answered.", "The caption lights up", " as I speak."],
  zh: ["观众", "这里是正在回复的弹幕。", "字幕会跟着", "我的声音亮起来。"],
};
const HOP = [{ transform: "none" }, { transform: "translateY(-4%)" }, { transform: "none" }];

const root = document.documentElement;
const part = (id) => document.getElementById(id);
const options = new URLSearchParams(location.search.toLowerCase());
const chosenParts = options.get("show")?.split(/[ ,]+/);
const sample = options.has("preview") && (SAMPLES[options.get("preview")] ?? SAMPLES.en);
const voice = new Voice();
let pictures = new Map();
let posesReceived = 0;
let poseShown = 0;

function setUp({ theme, side, show, pictures: paths }) {
  root.dataset.theme = options.get("theme") ?? theme;
  root.dataset.side = options.get("side") ?? side;
  root.dataset.show = (chosenParts ?? show).filter((name) => name !== "voice").join(" ");
  delete root.dataset.offline;
  // Loaded ahead, so that the first word does not flicker.
  const load = (src) =>
    pictures.get(src)?.naturalWidth
      ? pictures.get(src)
      : Object.assign(new Image(), { src, alt: "" });
  const isShown = root.dataset.show.includes("avatar");
  pictures = new Map(isShown ? paths.map((path) => [path, load(path)]) : []);
}

function showPose({ picture, emotion, mouth }) {
  const avatar = part("avatar");
  const image = pictures.get(picture);
  if (!image) return;
  if (image !== avatar.firstChild) avatar.replaceChildren(image);
  if (emotion !== avatar.dataset.emotion && emotion !== "neutral") {
    avatar.animate(HOP, { duration: 320, easing: "ease-out", composite: "add" });
  }
  avatar.dataset.emotion = emotion;
  avatar.style.setProperty("--mouth", mouth);
}

// After a cut the delay is gone, and a pose that still waits must not open the mouth again.
function showPoseWithTheSound(pose) {
  const number = ++posesReceived;
  setTimeout(() => {
    if (number < poseShown) return;
    poseShown = number;
    showPose(pose);
  }, voice.delay * 1000);
}

function showWords(id, texts) {
  const whole = Object.values(texts).join("");
  for (const [field, text] of Object.entries(texts)) part(field).textContent = text;
  part(id).lang = /\p{Script=Han}/u.test(whole) ? "zh-Hans" : "en";
  part(id).hidden = !whole;
}

function showComment({ author = "", text = "" }) {
  if (sample && !author && !text) [author, text] = sample;
  showWords("comment", { author, question: text });
}

function showCaption({ said = "", ahead = "" }) {
  if (sample && !said && !ahead) [said, ahead] = sample.slice(2);
  showWords("captions", { said, ahead });
}

function receive({ data }) {
  if (data instanceof ArrayBuffer) return data.byteLength ? voice.play(data) : voice.hush();
  const { setup, pose, comment, caption } = JSON.parse(data);
  if (setup) setUp(setup);
  if (pose) showPoseWithTheSound(pose);
  if (comment) showComment(comment);
  if (caption) showCaption(caption);
}

function connect(pause) {
  const wantsVoice = chosenParts?.includes("voice") ?? true;
  const address = new URL(wantsVoice ? "live?voice" : "live", location.href);
  const socket = new WebSocket(address.href.replace("http", "ws"));
  socket.binaryType = "arraybuffer";
  socket.onopen = () => (pause = 250);
  socket.onmessage = receive;
  socket.onclose = () => {
    root.dataset.offline = "";
    voice.hush();
    const [atRest] = pictures.keys();
    showPoseWithTheSound({ picture: atRest, emotion: "neutral", mouth: 0 });
    showComment({});
    showCaption({});
    setTimeout(connect, pause, Math.min(pause * 2, 3000));
  };
}

connect(250);
navigator.serviceWorker?.register("wait.js");
