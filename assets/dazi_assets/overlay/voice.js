// Plays the voice as it arrives, each piece starting on the sample after the last.
const HEAD_START = 0.15; // Seconds in hand, against pieces that come late.
const LONGEST_BACKLOG = 1;
const REST_AFTER = 5000;

export class Voice {
  #context;
  #playing = new Set();
  #next = 0; // In samples, so that no rounding opens a gap.
  #resting;

  /** How many seconds the sound is behind Dazi. */
  get delay() {
    return this.#playing.size ? HEAD_START : 0;
  }

  /** `piece` is the rate in 4 bytes, and then 16-bit samples. */
  play(piece) {
    const rate = new DataView(piece).getUint32(0, true);
    const samples = Float32Array.from(new Int16Array(piece, 4), (sample) => sample / 32768);
    const context = this.#awake(rate);
    const now = Math.ceil(context.currentTime * rate);
    if (this.#next < now + 256) this.#next = now + Math.round(HEAD_START * rate);
    if (this.#next > now + LONGEST_BACKLOG * rate) return;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: rate });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.onended = () => this.#playing.delete(source);
    source.connect(context.destination);
    source.start(this.#next / rate);
    this.#playing.add(source);
    this.#next += samples.length;
  }

  hush() {
    for (const source of this.#playing) source.stop();
    this.#playing.clear();
    this.#next = 0;
  }

  /** The context runs at the voice's rate: pieces resampled one by one would click. */
  #awake(sampleRate) {
    if (this.#context?.sampleRate !== sampleRate) {
      this.hush();
      this.#context?.close();
      this.#context = new AudioContext({ sampleRate });
    }
    if (this.#context.state === "suspended") this.#context.resume();
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => {
      this.hush();
      this.#context.suspend();
    }, REST_AFTER);
    return this.#context;
  }
}
