<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name></name>
    <message>
        <source>Download</source>
        <translation>下载</translation>
    </message>
    <message>
        <source>Looking at the models…</source>
        <translation>正在检查模型…</translation>
    </message>
    <message>
        <source>All the models are ready.</source>
        <translation>模型已全部就绪。</translation>
    </message>
    <message>
        <source>not downloaded</source>
        <translation>未下载</translation>
    </message>
    <message>
        <source>ready</source>
        <translation>已就绪</translation>
    </message>
    <message>
        <source>optional · {0}</source>
        <translation>可选 · {0}</translation>
    </message>
    <message>
        <source>Download {0}</source>
        <translation>下载 {0}</translation>
    </message>
    <message>
        <source>Preparing {0}. This happens once.</source>
        <translation>正在准备 {0}，只需这一次。</translation>
    </message>
    <message>
        <source>Downloads</source>
        <translation>下载</translation>
    </message>
    <message>
        <source>Dazi needs these first. They are downloaded once.</source>
        <translation>需要先下载这些模型，只需下载一次。</translation>
    </message>
    <message>
        <source>Not now</source>
        <translation>暂不下载</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>上一步</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一步</translation>
    </message>
    <message>
        <source>Skip the guide</source>
        <translation>跳过引导</translation>
    </message>
    <message>
        <source>Companion</source>
        <translation>搭子</translation>
    </message>
    <message>
        <source>Chat</source>
        <translation>弹幕</translation>
    </message>
    <message>
        <source>Models</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Sound</source>
        <translation>声音</translation>
    </message>
    <message>
        <source>Go live</source>
        <translation>开播</translation>
    </message>
    <message>
        <source>Pick a companion</source>
        <translation>选一个搭子</translation>
    </message>
    <message>
        <source>You can edit it, or make your own, later.</source>
        <translation>之后可以随时修改，也可以自己捏一个。</translation>
    </message>
    <message>
        <source>Where do you stream?</source>
        <translation>你在哪里直播？</translation>
    </message>
    <message>
        <source>Paste the address of your channel.</source>
        <translation>粘贴你的直播间地址。</translation>
    </message>
    <message>
        <source>The models</source>
        <translation>准备模型</translation>
    </message>
    <message>
        <source>They run on your own computer.</source>
        <translation>模型都在你自己的电脑上运行。</translation>
    </message>
    <message>
        <source>Check the sound</source>
        <translation>试一下声音</translation>
    </message>
    <message>
        <source>Say something, and the bar should move.</source>
        <translation>说句话，音量条应该会跟着动。</translation>
    </message>
    <message>
        <source>Ready to go?</source>
        <translation>准备好了吗？</translation>
    </message>
    <message>
        <source>Say the companion&apos;s name to be sure of an answer.</source>
        <translation>叫它的名字，它就一定会接话。</translation>
    </message>
    <message>
        <source>Set up</source>
        <translation>开始设置</translation>
    </message>
    <message>
        <source>One moment…</source>
        <translation>请稍候…</translation>
    </message>
    <message>
        <source>Try the demo</source>
        <translation>看看演示</translation>
    </message>
    <message>
        <source>Meet Dazi</source>
        <translation>认识一下 Dazi</translation>
    </message>
    <message>
        <source>It reads your chat, shows what to answer next, remembers your viewers and talks with you on air.</source>
        <translation>它帮你看弹幕、挑出该回的那条、记住你的观众，还能在直播里陪你聊天。</translation>
    </message>
    <message>
        <source>Cheerful and a little cheeky. Speaks English.</source>
        <translation>开朗，有点调皮。说英语。</translation>
    </message>
    <message>
        <source>Dry and unhurried. Speaks English.</source>
        <translation>慢条斯理的冷幽默。说英语。</translation>
    </message>
    <message>
        <source>Warm and lively. Speaks Chinese.</source>
        <translation>热情又活泼。说中文。</translation>
    </message>
    <message>
        <source>What should it do?</source>
        <translation>想让它做什么？</translation>
    </message>
    <message>
        <source>Your channel</source>
        <translation>直播间</translation>
    </message>
    <message>
        <source>twitch.tv/your_channel</source>
        <translation>live.bilibili.com/房间号</translation>
    </message>
    <message>
        <source>Needs no account and no key.</source>
        <translation>不需要账号，也不需要密钥。</translation>
    </message>
    <message>
        <source>Needs a free key. Paste your address, and Dazi shows you how.</source>
        <translation>需要一个免费密钥。粘贴地址后会显示步骤。</translation>
    </message>
    <message>
        <source>Bilibili</source>
        <translation>哔哩哔哩</translation>
    </message>
    <message>
        <source>Needs Open Live keys. Paste your address, and Dazi shows you how.</source>
        <translation>需要直播开放平台的密钥。粘贴地址后会显示步骤。</translation>
    </message>
    <message>
        <source>TikTok, Kick and others</source>
        <translation>TikTok、Kick 等</translation>
    </message>
    <message>
        <source>Need a small, free add-on in your browser.</source>
        <translation>需要安装一个免费的浏览器插件。</translation>
    </message>
    <message>
        <source>Microphone</source>
        <translation>麦克风</translation>
    </message>
    <message>
        <source>Speaker</source>
        <translation>扬声器</translation>
    </message>
    <message>
        <source>Headphones work best.</source>
        <translation>建议戴耳机。</translation>
    </message>
    <message>
        <source>Volume</source>
        <translation>音量</translation>
    </message>
    <message>
        <source>Listen only while the talk key is held</source>
        <translation>只在按住说话键时收音</translation>
    </message>
    <message>
        <source>Mend this</source>
        <translation>去解决</translation>
    </message>
    <message>
        <source>Pick another companion.</source>
        <translation>请换一个搭子。</translation>
    </message>
    <message>
        <source>Check the address, or add the key that it needs.</source>
        <translation>请检查地址，或填好所需的密钥。</translation>
    </message>
    <message>
        <source>Download them first.</source>
        <translation>请先下载。</translation>
    </message>
    <message>
        <source>Plug it in, or choose another or None.</source>
        <translation>请插好设备，或改选其他设备或“无”。</translation>
    </message>
    <message>
        <source>Recording</source>
        <translation>录播</translation>
    </message>
    <message>
        <source>Video, audio or subtitles, or a folder of them</source>
        <translation>视频、音频、字幕，或存放它们的文件夹</translation>
    </message>
    <message>
        <source>Saved chat</source>
        <translation>弹幕文件</translation>
    </message>
    <message>
        <source>Leave this empty if it lies beside the recording</source>
        <translation>和录播放在一起的话可以留空</translation>
    </message>
    <message>
        <source>Your name on stream</source>
        <translation>你的主播名</translation>
    </message>
    <message>
        <source>Start learning</source>
        <translation>开始学习</translation>
    </message>
    <message>
        <source>Review the persona</source>
        <translation>查看人设</translation>
    </message>
    <message>
        <source>Open the report</source>
        <translation>打开报告</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
    <message>
        <source>Folder…</source>
        <translation>文件夹…</translation>
    </message>
    <message>
        <source>1. Choose a past stream</source>
        <translation>1. 选一场录播</translation>
    </message>
    <message>
        <source>Subtitles are much quicker than sound. Several streams give a fuller persona.</source>
        <translation>用字幕比用音频快得多。场次越多，人设越丰满。</translation>
    </message>
    <message>
        <source>2. Choose its saved chat</source>
        <translation>2. 选对应的弹幕文件</translation>
    </message>
    <message>
        <source>From TwitchDownloader, yt-dlp, Bilibili and others. Dazi lines the two up.</source>
        <translation>支持 B 站 XML、录播姬、TwitchDownloader、yt-dlp 等，时间轴会自动对齐。</translation>
    </message>
    <message>
        <source>3. Name the persona</source>
        <translation>3. 给人设起个名字</translation>
    </message>
    <message>
        <source>If you stop halfway, the same name goes on from there.</source>
        <translation>中途停下也没关系，用同一个名字就能接着学。</translation>
    </message>
    <message>
        <source>Learn from your recordings</source>
        <translation>从录播中学习</translation>
    </message>
    <message>
        <source>Dazi finds the comments that you answered, and learns how you answer.</source>
        <translation>Dazi 会找出你回过的弹幕，学习你是怎么回的。</translation>
    </message>
    <message>
        <source>Choose a recording and give a name first.</source>
        <translation>请先选择录播并填写名字。</translation>
    </message>
    <message>
        <source>Reading the files</source>
        <translation>正在读取文件</translation>
    </message>
    <message>
        <source>Transcribing</source>
        <translation>正在转写</translation>
    </message>
    <message>
        <source>Lining up speech and chat</source>
        <translation>正在对齐语音和弹幕</translation>
    </message>
    <message>
        <source>Finding your answers</source>
        <translation>正在查找你的回复</translation>
    </message>
    <message>
        <source>Writing the persona</source>
        <translation>正在生成人设</translation>
    </message>
    <message>
        <source>about {0} min left</source>
        <translation>大约还要 {0} 分钟</translation>
    </message>
    <message>
        <source>Found {0} answers to chat. The persona has {1} facts and {2} stored replies.</source>
        <translation>找到 {0} 条对弹幕的回复。人设包含 {1} 条设定和 {2} 条现成回复。</translation>
    </message>
    <message>
        <source>Answer next</source>
        <translation>待回弹幕</translation>
    </message>
    <message>
        <source>Comments that deserve an answer appear here.</source>
        <translation>值得回复的弹幕会出现在这里。</translation>
    </message>
    <message>
        <source>I have answered this</source>
        <translation>我已经回了</translation>
    </message>
    <message>
        <source>Have the companion say it</source>
        <translation>让搭子来说</translation>
    </message>
    <message>
        <source>Edit the reply</source>
        <translation>修改回复</translation>
    </message>
    <message>
        <source>Draft another reply</source>
        <translation>换一条回复</translation>
    </message>
    <message>
        <source>Pin or unpin</source>
        <translation>置顶或取消置顶</translation>
    </message>
    <message>
        <source>Keep this suggestion for next time</source>
        <translation>收藏这条回复，下次再用</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>忽略</translation>
    </message>
    <message>
        <source>answered</source>
        <translation>已回复</translation>
    </message>
    <message>
        <source>gone</source>
        <translation>已移除</translation>
    </message>
    <message>
        <source>viewer</source>
        <translation>观众</translation>
    </message>
    <message>
        <source>Told you: {0}</source>
        <translation>TA 说过：{0}</translation>
    </message>
    <message>
        <source>Thank them!</source>
        <translation>记得感谢！</translation>
    </message>
    <message>
        <source>The companion&apos;s avatar</source>
        <translation>搭子的形象</translation>
    </message>
    <message>
        <source>What the companion is saying</source>
        <translation>搭子正在说的话</translation>
    </message>
    <message>
        <source>The reply that waits for approval</source>
        <translation>等待确认的回复</translation>
    </message>
    <message>
        <source>Say it</source>
        <translation>说出来</translation>
    </message>
    <message>
        <source>Drop it</source>
        <translation>不要了</translation>
    </message>
    <message>
        <source>Not live</source>
        <translation>未开播</translation>
    </message>
    <message>
        <source>last reply in {0:.1f} s</source>
        <translation>上次响应 {0:.1f} 秒</translation>
    </message>
    <message>
        <source>a new topic</source>
        <translation>新话题</translation>
    </message>
    <message>
        <source>Waiting for you. In reply to: {0}</source>
        <translation>等你确认，回复的是：{0}</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>修改</translation>
    </message>
    <message>
        <source>Ready when you are</source>
        <translation>随时可以开播</translation>
    </message>
    <message>
        <source>It breaks: {0}</source>
        <translation>违背了：{0}</translation>
    </message>
    <message>
        <source>Blocked, not said: {0}</source>
        <translation>已拦下，没说出口：{0}</translation>
    </message>
    <message>
        <source>On air</source>
        <translation>直播对话</translation>
    </message>
    <message>
        <source>What you and the companion say appears here.</source>
        <translation>你和搭子说的话会出现在这里。</translation>
    </message>
    <message>
        <source>No chat yet.</source>
        <translation>还没有弹幕。</translation>
    </message>
    <message>
        <source>Type to the companion…</source>
        <translation>打字跟搭子说…</translation>
    </message>
    <message>
        <source>Enter answered · S say · E edit · R redraft · P pin · Del dismiss</source>
        <translation>Enter 已回 · S 说出 · E 修改 · R 换一条 · P 置顶 · Del 忽略</translation>
    </message>
    <message>
        <source>replying to {0}</source>
        <translation>回复 {0}</translation>
    </message>
    <message>
        <source>hidden: {0}</source>
        <translation>已隐藏：{0}</translation>
    </message>
    <message>
        <source>you answered</source>
        <translation>你已回复</translation>
    </message>
    <message>
        <source>companion answered</source>
        <translation>搭子已回复</translation>
    </message>
    <message>
        <source>You</source>
        <translation>你</translation>
    </message>
    <message>
        <source>Companion, interrupted</source>
        <translation>搭子（被打断）</translation>
    </message>
    <message>
        <source>to: {0}</source>
        <translation>回复：{0}</translation>
    </message>
    <message>
        <source>Remembered of {0}</source>
        <translation>记住了 {0} 的事</translation>
    </message>
    <message>
        <source>Reply</source>
        <translation>回复</translation>
    </message>
    <message>
        <source>Keep for next time</source>
        <translation>收藏备用</translation>
    </message>
    <message>
        <source>Your words are checked against the persona too.</source>
        <translation>你写的内容也会对照人设检查。</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Sources and devices</source>
        <translation>弹幕源和设备</translation>
    </message>
    <message>
        <source>Search for a viewer or a word…</source>
        <translation>搜索观众或关键词…</translation>
    </message>
    <message>
        <source>Only what waits for approval</source>
        <translation>只看待确认的</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>记忆</translation>
    </message>
    <message>
        <source>Who</source>
        <translation>谁</translation>
    </message>
    <message>
        <source>What is remembered</source>
        <translation>记住的内容</translation>
    </message>
    <message>
        <source>From</source>
        <translation>原话</translation>
    </message>
    <message>
        <source>When</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Nothing here. What viewers tell you about themselves appears in this list.</source>
        <translation>还没有内容。观众聊到自己的事时，会记在这里。</translation>
    </message>
    <message>
        <source>Correct</source>
        <translation>更正</translation>
    </message>
    <message>
        <source>Approve</source>
        <translation>确认</translation>
    </message>
    <message>
        <source>Erase this</source>
        <translation>删除这条</translation>
    </message>
    <message>
        <source>Erase everything about them</source>
        <translation>删除 TA 的全部记忆</translation>
    </message>
    <message>
        <source>waiting for approval</source>
        <translation>等待确认</translation>
    </message>
    <message>
        <source>There is more. Search to narrow it down.</source>
        <translation>还有更多，请用搜索缩小范围。</translation>
    </message>
    <message>
        <source>Corrected.</source>
        <translation>已更正。</translation>
    </message>
    <message>
        <source>Approved.</source>
        <translation>已确认。</translation>
    </message>
    <message>
        <source>Erased.</source>
        <translation>已删除。</translation>
    </message>
    <message>
        <source>Erase this for good?</source>
        <translation>要永久删除这条记忆吗？</translation>
    </message>
    <message>
        <source>Erase</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Erase everything that is remembered of {0}, for good?</source>
        <translation>要永久删除关于 {0} 的全部记忆吗？</translation>
    </message>
    <message>
        <source>This machine has no {0}.</source>
        <translation>这台电脑上没有找到{0}。</translation>
    </message>
    <message>
        <source>microphone</source>
        <translation>麦克风</translation>
    </message>
    <message>
        <source>speaker</source>
        <translation>扬声器</translation>
    </message>
    <message>
        <source>Which {0}?</source>
        <translation>要用哪个{0}？</translation>
    </message>
    <message>
        <source>None is called &quot;{0}&quot;.</source>
        <translation>没有叫“{0}”的设备。</translation>
    </message>
    <message>
        <source>There are: {0}.</source>
        <translation>现有的设备：{0}。</translation>
    </message>
    <message>
        <source>The microphone {0} cannot be opened: {1}.</source>
        <translation>无法打开麦克风 {0}：{1}。</translation>
    </message>
    <message>
        <source>The microphone {0} stopped sending sound.</source>
        <translation>麦克风 {0} 没有声音了。</translation>
    </message>
    <message>
        <source>The speaker {0} cannot be opened: {1}.</source>
        <translation>无法打开扬声器 {0}：{1}。</translation>
    </message>
    <message>
        <source>The speaker {0} stopped playing.</source>
        <translation>扬声器 {0} 停止了播放。</translation>
    </message>
    <message>
        <source>No speaker is chosen, so replies go out as captions.</source>
        <translation>没有选择扬声器，回复只会显示为字幕。</translation>
    </message>
    <message>
        <source>Replies go out as captions.</source>
        <translation>回复只会显示为字幕。</translation>
    </message>
    <message>
        <source>The companion is muted.</source>
        <translation>搭子已静音。</translation>
    </message>
    <message>
        <source>Unmute it, and try again.</source>
        <translation>请取消静音后再试。</translation>
    </message>
    <message>
        <source>There is nothing to listen to.</source>
        <translation>没有可以听的内容。</translation>
    </message>
    <message>
        <source>Give a chat, a microphone or both.</source>
        <translation>请至少设置直播间或麦克风中的一项。</translation>
    </message>
    <message>
        <source>{0}: not a chat that Dazi can read.</source>
        <translation>{0}：Dazi 读不了这个地址的弹幕。</translation>
    </message>
    <message>
        <source>Give the live room&apos;s address, or a saved XML file.</source>
        <translation>请填写直播间地址，或保存好的 XML 弹幕文件。</translation>
    </message>
    <message>
        <source>Cannot read {0} ({1}).</source>
        <translation>读不到 {0} 的弹幕（{1}）。</translation>
    </message>
    <message>
        <source>Cannot reach {0} ({1}).</source>
        <translation>连不上 {0}（{1}）。</translation>
    </message>
    <message>
        <source>no answer</source>
        <translation>没有响应</translation>
    </message>
    <message>
        <source>no answer; check the network</source>
        <translation>没有响应，请检查网络</translation>
    </message>
    <message>
        <source>no answer; check the channel&apos;s name</source>
        <translation>没有响应，请检查频道名</translation>
    </message>
    <message>
        <source>the server closed the connection</source>
        <translation>服务器断开了连接</translation>
    </message>
    <message>
        <source>Dazi keeps trying.</source>
        <translation>Dazi 会继续重试。</translation>
    </message>
    <message>
        <source>Dazi has stopped reading {0}.</source>
        <translation>Dazi 已停止读取 {0}。</translation>
    </message>
    <message>
        <source>{0} is not live.</source>
        <translation>{0} 还没开播。</translation>
    </message>
    <message>
        <source>Dazi joins the chat when it is.</source>
        <translation>开播后 Dazi 会自动连上。</translation>
    </message>
    <message>
        <source>Bilibili&apos;s chat needs Open Live keys.</source>
        <translation>读取 B 站弹幕需要直播开放平台的密钥。</translation>
    </message>
    <message>
        <source>YouTube&apos;s chat needs an API key.</source>
        <translation>读取 YouTube 弹幕需要 API 密钥。</translation>
    </message>
    <message>
        <source>{0} is empty, or holds a character that none has.</source>
        <translation>{0} 是空的，或含有不该有的字符。</translation>
    </message>
    <message>
        <source>Copy it again.</source>
        <translation>请重新复制。</translation>
    </message>
    <message>
        <source>{0}: the identity code belongs to room {1}, so Dazi reads that room and not {2}.</source>
        <translation>{0}：身份码属于直播间 {1}，所以 Dazi 读取的是这个直播间，而不是 {2}。</translation>
    </message>
    <message>
        <source>Nothing has come from Social Stream Ninja yet.</source>
        <translation>还没有收到 Social Stream Ninja 的消息。</translation>
    </message>
    <message>
        <source>The system&apos;s keyring is missing or locked, so the key was not saved.</source>
        <translation>系统密钥库不存在或已锁定，密钥没有保存。</translation>
    </message>
    <message>
        <source>Dazi also reads it from the variable {0}.</source>
        <translation>也可以通过环境变量 {0} 提供。</translation>
    </message>
    <message>
        <source>Not downloaded yet: {0}.</source>
        <translation>还没有下载：{0}。</translation>
    </message>
    <message>
        <source>{0} could not be downloaded: {1}.</source>
        <translation>{0} 下载失败：{1}。</translation>
    </message>
    <message>
        <source>Check the name and the network, then try again; the download will resume.</source>
        <translation>请检查名称和网络后重试，下载会从断点继续。</translation>
    </message>
    <message>
        <source>No {0} for this persona&apos;s language is installed, so {1}.</source>
        <translation>还没有安装这个人设所用语言的{0}，所以{1}。</translation>
    </message>
    <message>
        <source>generator</source>
        <translation>回复模型</translation>
    </message>
    <message>
        <source>voice</source>
        <translation>语音模型</translation>
    </message>
    <message>
        <source>replies come from the persona&apos;s examples and facts alone</source>
        <translation>只能根据人设里的示例和设定来回复</translation>
    </message>
    <message>
        <source>replies go out as captions</source>
        <translation>回复只会显示为字幕</translation>
    </message>
    <message>
        <source>{0} runs on the CPU.</source>
        <translation>{0} 正在用 CPU 运行。</translation>
    </message>
    <message>
        <source>Dazi uses its own model until the server is back.</source>
        <translation>服务器恢复之前，Dazi 会使用本地模型。</translation>
    </message>
    <message>
        <source>The overlay cannot use port {0}.</source>
        <translation>浮层无法使用端口 {0}。</translation>
    </message>
    <message>
        <source>Close the other Dazi or the program that holds it, or choose another port.</source>
        <translation>请关闭另一个 Dazi 或占用端口的程序，或者换一个端口。</translation>
    </message>
    <message>
        <source>OBS asks for a password.</source>
        <translation>OBS 需要密码。</translation>
    </message>
    <message>
        <source>OBS refused the password.</source>
        <translation>OBS 密码不正确。</translation>
    </message>
    <message>
        <source>Cannot reach {0} at {1}.</source>
        <translation>连不上 {1} 上的 {0}。</translation>
    </message>
    <message>
        <source>Start it, and turn on &quot;Start API&quot; in its settings.</source>
        <translation>请启动它，并在设置里打开“开启 API”。</translation>
    </message>
    <message>
        <source>{0}: not {1} text.</source>
        <translation>{0}：不是 {1} 编码的文本。</translation>
    </message>
    <message>
        <source>{0}: this picture holds no card.</source>
        <translation>{0}：这张图片里没有角色卡。</translation>
    </message>
    <message>
        <source>Chat programs and editors strip it, so get the original file.</source>
        <translation>聊天软件和修图软件会去掉卡片数据，请使用原始文件。</translation>
    </message>
    <message>
        <source>The {0} {1} failed: {2}.</source>
        <translation>{0} {1} 出错了：{2}。</translation>
    </message>
    <message>
        <source>recogniser</source>
        <translation>语音识别模型</translation>
    </message>
    <message>
        <source>encoder</source>
        <translation>文本编码模型</translation>
    </message>
    <message>
        <source>gate</source>
        <translation>事实核查模型</translation>
    </message>
    <message>
        <source>it crashed</source>
        <translation>它崩溃了</translation>
    </message>
    <message>
        <source>it stopped answering</source>
        <translation>它没有响应</translation>
    </message>
    <message>
        <source>The models&apos; process was ended.</source>
        <translation>模型进程被结束了。</translation>
    </message>
    <message>
        <source>Dazi is starting it again.</source>
        <translation>Dazi 正在重新启动它。</translation>
    </message>
    <message>
        <source>The {0} does not work, so {1}.</source>
        <translation>{0}无法使用，因此{1}。</translation>
    </message>
    <message>
        <source>Dazi listens again when it is back.</source>
        <translation>它恢复后，Dazi 会继续听。</translation>
    </message>
    <message>
        <source>Dazi uses it again when it is back.</source>
        <translation>它恢复后，Dazi 会继续使用它。</translation>
    </message>
    <message>
        <source>This machine slept for {0} min.</source>
        <translation>这台电脑休眠了 {0} 分钟。</translation>
    </message>
    <message>
        <source>Dazi goes on.</source>
        <translation>Dazi 会继续运行。</translation>
    </message>
    <message>
        <source>it is not plugged in</source>
        <translation>它没有连接</translation>
    </message>
    <message>
        <source>another Dazi is still saving it</source>
        <translation>另一个 Dazi 还在保存它</translation>
    </message>
    <message>
        <source>{0} could not be prepared: the disk is too full.</source>
        <translation>无法准备 {0}：磁盘空间不足。</translation>
    </message>
    <message>
        <source>Make room on the disk of {0}, then try again.</source>
        <translation>请在 {0} 所在的磁盘上腾出空间，然后重试。</translation>
    </message>
    <message>
        <source>What Dazi learns is saved once that is mended.</source>
        <translation>问题解决后，Dazi 会保存这段时间记下的内容。</translation>
    </message>
    <message>
        <source>A server&apos;s address is saved and shown, so it cannot hold a password or a key.</source>
        <translation>服务器地址会被保存和显示，所以不能包含密码或密钥。</translation>
    </message>
    <message>
        <source>Give the key in the window, or in {0} or {1}.</source>
        <translation>请在窗口里填写密钥，或使用变量 {0} 或 {1}。</translation>
    </message>
    <message>
        <source>Install Dazi again.</source>
        <translation>请重新安装 Dazi。</translation>
    </message>
    <message>
        <source>the disk is full</source>
        <translation>磁盘已满</translation>
    </message>
    <message>
        <source>the disk is full or failing</source>
        <translation>磁盘已满或出现故障</translation>
    </message>
    <message>
        <source>another program has locked the file</source>
        <translation>文件被其他程序锁定了</translation>
    </message>
    <message>
        <source>the file or its folder is read-only</source>
        <translation>文件或所在文件夹是只读的</translation>
    </message>
    <message>
        <source>not saved ({0})</source>
        <translation>没有保存（{0}）</translation>
    </message>
    <message>
        <source>Enter it under Settings, Chat services.</source>
        <translation>请到“设置 → 弹幕平台”填写。</translation>
    </message>
    <message>
        <source>Download it under Settings, Models.</source>
        <translation>请到“设置 → 模型”下载。</translation>
    </message>
    <message>
        <source>Choose its encoding below.</source>
        <translation>请在下面选择文件的编码。</translation>
    </message>
    <message>
        <source>no such file</source>
        <translation>找不到这个文件</translation>
    </message>
    <message>
        <source>Live</source>
        <translation>直播</translation>
    </message>
    <message>
        <source>Persona</source>
        <translation>人设</translation>
    </message>
    <message>
        <source>Learn</source>
        <translation>学习</translation>
    </message>
    <message>
        <source>Recap</source>
        <translation>复盘</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>The persona has changes that are not saved.</source>
        <translation>人设的修改还没有保存。</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>放弃修改</translation>
    </message>
    <message>
        <source>Dazi is still learning. It can go on later.</source>
        <translation>Dazi 还在学习，停下后可以接着学。</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Other spellings, with commas between</source>
        <translation>其他叫法，用逗号隔开</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>How it talks, in a sentence or two</source>
        <translation>用一两句话描述说话风格</translation>
    </message>
    <message>
        <source>The usual one, or a Piper voice&apos;s name</source>
        <translation>留空用默认音色，或填 Piper 音色名</translation>
    </message>
    <message>
        <source>I have a cat named Mochi.</source>
        <translation>我养了一只叫年糕的猫。</translation>
    </message>
    <message>
        <source>Facts</source>
        <translation>设定</translation>
    </message>
    <message>
        <source>About</source>
        <translation>项目</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>Profile</source>
        <translation>资料</translation>
    </message>
    <message>
        <source>For example: age, 24</source>
        <translation>例如：年龄，24</translation>
    </message>
    <message>
        <source>Comment</source>
        <translation>弹幕</translation>
    </message>
    <message>
        <source>An example is said as written when a comment asks the same thing.</source>
        <translation>弹幕问到同样的问题时，会照示例原样回答。</translation>
    </message>
    <message>
        <source>Examples</source>
        <translation>示例</translation>
    </message>
    <message>
        <source>Hear the voice</source>
        <translation>试听</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名字</translation>
    </message>
    <message>
        <source>Also called</source>
        <translation>别名</translation>
    </message>
    <message>
        <source>Style</source>
        <translation>风格</translation>
    </message>
    <message>
        <source>Voice</source>
        <translation>音色</translation>
    </message>
    <message>
        <source>One on each line, as they would say it. Replies are checked against these.</source>
        <translation>每行一条，用角色自己的口吻写。回复会对照这些设定检查。</translation>
    </message>
    <message>
        <source>Give the persona a name.</source>
        <translation>请给人设起个名字。</translation>
    </message>
    <message>
        <source>A row of the profile or the examples is only half filled.</source>
        <translation>资料或示例中有一行只填了一半。</translation>
    </message>
    <message>
        <source>Two rows of the profile are about the same thing.</source>
        <translation>资料中有两行的项目重复了。</translation>
    </message>
    <message>
        <source>Who should come to the stream?</source>
        <translation>想请哪个角色来直播间？</translation>
    </message>
    <message>
        <source>Their names in the book, with commas between</source>
        <translation>角色在书中的称呼，用逗号隔开</translation>
    </message>
    <message>
        <source>Import</source>
        <translation>导入</translation>
    </message>
    <message>
        <source>Text encoding</source>
        <translation>文本编码</translation>
    </message>
    <message>
        <source>The card&apos;s own instructions were left out.</source>
        <translation>角色卡自带的指令没有导入。</translation>
    </message>
    <message>
        <source>about {0} lines</source>
        <translation>约 {0} 句台词</translation>
    </message>
    <message>
        <source>Reading the book</source>
        <translation>正在读这本书</translation>
    </message>
    <message>
        <source>Finding who says each line</source>
        <translation>正在判断每句话是谁说的</translation>
    </message>
    <message>
        <source>If the card only lacks a name, give one here</source>
        <translation>如果角色卡只是缺少名字，请在这里填写</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Use as the companion</source>
        <translation>设为搭子</translation>
    </message>
    <message>
        <source>Use as my own</source>
        <translation>设为我的人设</translation>
    </message>
    <message>
        <source>New or import</source>
        <translation>新建或导入</translation>
    </message>
    <message>
        <source>New persona</source>
        <translation>新人设</translation>
    </message>
    <message>
        <source>Open a file…</source>
        <translation>打开文件…</translation>
    </message>
    <message>
        <source>Import a character card or a novel…</source>
        <translation>导入角色卡或小说…</translation>
    </message>
    <message>
        <source>Export as a character card…</source>
        <translation>导出为角色卡…</translation>
    </message>
    <message>
        <source>Read it through, then save it.</source>
        <translation>请通读一遍再保存。</translation>
    </message>
    <message>
        <source>Saved. It applies from the next stream.</source>
        <translation>已保存，下次开播时生效。</translation>
    </message>
    <message>
        <source>Cards and novels</source>
        <translation>角色卡和小说</translation>
    </message>
    <message>
        <source>Saved.</source>
        <translation>已保存。</translation>
    </message>
    <message>
        <source>Ask it something below. Nothing here is remembered.</source>
        <translation>在下面问它点什么吧。这里的对话不会被记住。</translation>
    </message>
    <message>
        <source>Try it</source>
        <translation>试聊</translation>
    </message>
    <message>
        <source>Check the facts</source>
        <translation>检查设定</translation>
    </message>
    <message>
        <source>These two seem to contradict each other</source>
        <translation>这两条似乎互相矛盾</translation>
    </message>
    <message>
        <source>No contradictions were found.</source>
        <translation>没有发现矛盾。</translation>
    </message>
    <message>
        <source>(stays silent)</source>
        <translation>（没有接话）</translation>
    </message>
    <message>
        <source>Trying and checking wait until the stream is over.</source>
        <translation>试聊和检查要等下播后才能用。</translation>
    </message>
    <message>
        <source>Saved in the system&apos;s keyring</source>
        <translation>已保存在系统密钥库中</translation>
    </message>
    <message>
        <source>It works.</source>
        <translation>测试通过。</translation>
    </message>
    <message>
        <source>Test and save</source>
        <translation>测试并保存</translation>
    </message>
    <message>
        <source>Forget</source>
        <translation>清除</translation>
    </message>
    <message>
        <source>Copied.</source>
        <translation>已复制。</translation>
    </message>
    <message>
        <source>Copy the address</source>
        <translation>复制地址</translation>
    </message>
    <message>
        <source>YouTube needs a key, which is free.
1. Open the site and make a project.
2. Enable YouTube Data API v3.
3. Under Credentials, create an API key, and paste it here.</source>
        <translation>YouTube 需要一个免费密钥。
1. 打开网站，创建一个项目。
2. 启用 YouTube Data API v3。
3. 在“凭据”中创建 API 密钥，粘贴到这里。</translation>
    </message>
    <message>
        <source>API key</source>
        <translation>API 密钥</translation>
    </message>
    <message>
        <source>1. Open the site and register as a developer, for an access key and its secret.
2. Create a project, for its id.
3. Copy your identity code from play-live.bilibili.com.</source>
        <translation>1. 打开网站，入驻成为开发者，获取 access_key_id 和 access_key_secret。
2. 创建一个项目，获取项目 ID。
3. 到 play-live.bilibili.com 复制你的身份码。</translation>
    </message>
    <message>
        <source>Project id</source>
        <translation>项目 ID</translation>
    </message>
    <message>
        <source>Access key</source>
        <translation>access_key_id</translation>
    </message>
    <message>
        <source>Secret</source>
        <translation>access_key_secret</translation>
    </message>
    <message>
        <source>Identity code</source>
        <translation>身份码</translation>
    </message>
    <message>
        <source>Any other site, with no key</source>
        <translation>其他平台（无需密钥）</translation>
    </message>
    <message>
        <source>For TikTok, Kick and the rest, or in place of a key.
1. Install Social Stream Ninja and open your chat in it.
2. Turn on “Send all to POST server”, and paste this address there.
3. In Dazi, give “bridge” as your channel.</source>
        <translation>适用于 TikTok、Kick 等平台，不想申请密钥时也可以用。
1. 安装 Social Stream Ninja，并在其中打开你的直播间。
2. 打开“Send all to POST server”，粘贴这个地址。
3. 在 Dazi 的“直播间”一栏填写 bridge。</translation>
    </message>
    <message>
        <source>Replying in Twitch chat</source>
        <translation>在 Twitch 聊天室里回复</translation>
    </message>
    <message>
        <source>Reading needs no account. To write:
1. Open the site and register an application of the type Public, with http://localhost as its redirect.
2. Paste its client id here.
3. Log in.</source>
        <translation>只读取不需要账号。如需发言：
1. 打开网站，注册一个 Public 类型的应用，重定向地址填 http://localhost。
2. 把它的 Client ID 粘贴到这里。
3. 登录。</translation>
    </message>
    <message>
        <source>Also write each reply in Twitch chat</source>
        <translation>把每条回复也发到 Twitch 聊天室</translation>
    </message>
    <message>
        <source>Client id</source>
        <translation>Client ID</translation>
    </message>
    <message>
        <source>Enter the code {0} in your browser.</source>
        <translation>请在浏览器中输入验证码 {0}。</translation>
    </message>
    <message>
        <source>Logged in as {0}.</source>
        <translation>已登录：{0}。</translation>
    </message>
    <message>
        <source>Log in</source>
        <translation>登录</translation>
    </message>
    <message>
        <source>Log out</source>
        <translation>退出登录</translation>
    </message>
    <message>
        <source>Open the site</source>
        <translation>打开网站</translation>
    </message>
    <message>
        <source>{0}: give a number from {1} to {2}.</source>
        <translation>{0}：请填写 {1} 到 {2} 之间的数字。</translation>
    </message>
    <message>
        <source>One on each line</source>
        <translation>每行一条</translation>
    </message>
    <message>
        <source>{0} is already in use.</source>
        <translation>{0} 已被占用。</translation>
    </message>
    <message>
        <source>Changes are saved at once. Most apply from the next stream.</source>
        <translation>修改会自动保存，大多在下次开播时生效。</translation>
    </message>
    <message>
        <source>Set-up guide</source>
        <translation>设置引导</translation>
    </message>
    <message>
        <source>Save a support file…</source>
        <translation>保存诊断文件…</translation>
    </message>
    <message>
        <source>Checking this computer…</source>
        <translation>正在检查这台电脑…</translation>
    </message>
    <message>
        <source>Saved. It holds no keys and no chat. Read it before you share it.</source>
        <translation>已保存。其中不含密钥和弹幕，分享前请先看一遍。</translation>
    </message>
    <message>
        <source>Stream</source>
        <translation>直播</translation>
    </message>
    <message>
        <source>Chat services</source>
        <translation>弹幕平台</translation>
    </message>
    <message>
        <source>OBS and avatar</source>
        <translation>OBS 与形象</translation>
    </message>
    <message>
        <source>Safety and memory</source>
        <translation>安全与记忆</translation>
    </message>
    <message>
        <source>Window and keys</source>
        <translation>界面与快捷键</translation>
    </message>
    <message>
        <source>Follow the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Paste a Twitch, YouTube or Bilibili address. Other sites: see Chat services.</source>
        <translation>粘贴 B 站、Twitch 或 YouTube 的地址。其他平台请看“弹幕平台”。</translation>
    </message>
    <message>
        <source>More chats</source>
        <translation>更多直播间</translation>
    </message>
    <message>
        <source>Who is on air</source>
        <translation>出场阵容</translation>
    </message>
    <message>
        <source>The usual one</source>
        <translation>默认</translation>
    </message>
    <message>
        <source>With one, suggestions are written as you, and checked against your facts.</source>
        <translation>设置后，建议回复会用你的口吻来写，并对照你的设定检查。</translation>
    </message>
    <message>
        <source>Your own persona</source>
        <translation>你自己的人设</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Mode</source>
        <translation>模式</translation>
    </message>
    <message>
        <source>How much it talks</source>
        <translation>话多话少</translation>
    </message>
    <message>
        <source>Approve first</source>
        <translation>先确认再说</translation>
    </message>
    <message>
        <source>Each reply waits for your click.</source>
        <translation>每条回复都要等你点一下才会说出来。</translation>
    </message>
    <message>
        <source>Today&apos;s notes</source>
        <translation>今日备忘</translation>
    </message>
    <message>
        <source>The companion answers questions about the stream from these.</source>
        <translation>观众问起这场直播时，搭子会根据这些内容回答。</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>备忘</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>For example: game, Celeste</source>
        <translation>例如：游戏，蔚蓝</translation>
    </message>
    <message>
        <source>Hearing</source>
        <translation>收音</translation>
    </message>
    <message>
        <source>A voice call or alerts. Its sound only keeps the companion quiet.</source>
        <translation>比如连麦或提示音。它有声音时，搭子只会保持安静。</translation>
    </message>
    <message>
        <source>Quiet input</source>
        <translation>避让音源</translation>
    </message>
    <message>
        <source>Simplified</source>
        <translation>简体</translation>
    </message>
    <message>
        <source>Traditional</source>
        <translation>繁体</translation>
    </message>
    <message>
        <source>Chinese script</source>
        <translation>中文字形</translation>
    </message>
    <message>
        <source>Such as a virtual cable for OBS.</source>
        <translation>比如给 OBS 用的虚拟声卡。</translation>
    </message>
    <message>
        <source>Second output</source>
        <translation>第二输出</translation>
    </message>
    <message>
        <source>Speed</source>
        <translation>语速</translation>
    </message>
    <message>
        <source>When it has scrolled away</source>
        <translation>弹幕已经刷过去时</translation>
    </message>
    <message>
        <source>Always</source>
        <translation>总是</translation>
    </message>
    <message>
        <source>Never</source>
        <translation>从不</translation>
    </message>
    <message>
        <source>Read the comment out</source>
        <translation>先念出弹幕</translation>
    </message>
    <message>
        <source>Written</source>
        <translation>写法</translation>
    </message>
    <message>
        <source>Spoken</source>
        <translation>读法</translation>
    </message>
    <message>
        <source>Pronunciation</source>
        <translation>读音</translation>
    </message>
    <message>
        <source>For example: GG, gee gee</source>
        <translation>例如：yyds，永远的神</translation>
    </message>
    <message>
        <source>Moderators</source>
        <translation>房管</translation>
    </message>
    <message>
        <source>They can type !dazi mute, unmute, skip, block NAME and unblock NAME.</source>
        <translation>房管可以发送 !dazi mute、unmute、skip、block 昵称、unblock 昵称。</translation>
    </message>
    <message>
        <source>Seconds before a comment is voiced, so that a deletion can arrive.</source>
        <translation>弹幕等待几秒后才会被念出，给房管留出删除的时间。</translation>
    </message>
    <message>
        <source>Hold</source>
        <translation>延迟</translation>
    </message>
    <message>
        <source>Blocked viewers</source>
        <translation>黑名单</translation>
    </message>
    <message>
        <source>The day&apos;s quota is spread over this time.</source>
        <translation>当天的配额会平摊到这段时间里。</translation>
    </message>
    <message>
        <source>Hours that you stream</source>
        <translation>直播时长（小时）</translation>
    </message>
    <message>
        <source>Daily quota</source>
        <translation>每日配额</translation>
    </message>
    <message>
        <source>Port</source>
        <translation>端口</translation>
    </message>
    <message>
        <source>Computer</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Overlay</source>
        <translation>直播浮层</translation>
    </message>
    <message>
        <source>Captions, the comment and the avatar, on top of your game.</source>
        <translation>把字幕、弹幕和形象叠加在游戏画面上。</translation>
    </message>
    <message>
        <source>Serve the overlay</source>
        <translation>启用浮层</translation>
    </message>
    <message>
        <source>In OBS, add a Browser source and paste it there.</source>
        <translation>在 OBS 或直播姬里添加“浏览器”来源，粘贴这个地址。</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>地址</translation>
    </message>
    <message>
        <source>Night</source>
        <translation>夜色</translation>
    </message>
    <message>
        <source>Paper</source>
        <translation>纸张</translation>
    </message>
    <message>
        <source>Candy</source>
        <translation>糖果</translation>
    </message>
    <message>
        <source>Plain</source>
        <translation>简洁</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>主题</translation>
    </message>
    <message>
        <source>Side</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>Left</source>
        <translation>左侧</translation>
    </message>
    <message>
        <source>Right</source>
        <translation>右侧</translation>
    </message>
    <message>
        <source>Show the avatar</source>
        <translation>显示形象</translation>
    </message>
    <message>
        <source>Show captions</source>
        <translation>显示字幕</translation>
    </message>
    <message>
        <source>Show the comment that is answered</source>
        <translation>显示正在回复的弹幕</translation>
    </message>
    <message>
        <source>Play the voice in the overlay too</source>
        <translation>在浮层里同时播放语音</translation>
    </message>
    <message>
        <source>A folder with pictures such as idle.png, talking.png and blink.png.</source>
        <translation>一个装有 idle.png、talking.png、blink.png 等图片的文件夹。</translation>
    </message>
    <message>
        <source>Your own avatar</source>
        <translation>自定义形象</translation>
    </message>
    <message>
        <source>The red panda</source>
        <translation>小熊猫</translation>
    </message>
    <message>
        <source>In OBS, turn on Tools, WebSocket Server Settings.</source>
        <translation>请在 OBS 的“工具 → WebSocket 服务器设置”中开启。</translation>
    </message>
    <message>
        <source>Start and stop with OBS&apos;s stream</source>
        <translation>跟随 OBS 开播和下播</translation>
    </message>
    <message>
        <source>Send closed captions</source>
        <translation>发送 CC 字幕</translation>
    </message>
    <message>
        <source>Password</source>
        <translation>密码</translation>
    </message>
    <message>
        <source>Turn on its plugin API, then allow Dazi when it asks.</source>
        <translation>请开启它的插件 API，并在弹窗时允许 Dazi。</translation>
    </message>
    <message>
        <source>Move a Live2D model</source>
        <translation>驱动 Live2D 模型</translation>
    </message>
    <message>
        <source>Mouth parameter</source>
        <translation>嘴型参数</translation>
    </message>
    <message>
        <source>Smile parameter</source>
        <translation>微笑参数</translation>
    </message>
    <message>
        <source>Emotion</source>
        <translation>情绪</translation>
    </message>
    <message>
        <source>Expression or hotkey</source>
        <translation>表情或热键</translation>
    </message>
    <message>
        <source>For example: happy, Smile</source>
        <translation>例如：happy，Smile</translation>
    </message>
    <message>
        <source>Expressions</source>
        <translation>表情</translation>
    </message>
    <message>
        <source>Move a VRM model</source>
        <translation>驱动 VRM 模型</translation>
    </message>
    <message>
        <source>Shape names</source>
        <translation>形态键命名</translation>
    </message>
    <message>
        <source>Off limits</source>
        <translation>禁区</translation>
    </message>
    <message>
        <source>Comments with them are hidden, however they are spelt.</source>
        <translation>含有这些词的弹幕会被隐藏，变着花样写也一样。</translation>
    </message>
    <message>
        <source>Blocked words</source>
        <translation>屏蔽词</translation>
    </message>
    <message>
        <source>Never say</source>
        <translation>绝不能说</translation>
    </message>
    <message>
        <source>Your real name, your town and the like.</source>
        <translation>比如你的真名、所在城市。</translation>
    </message>
    <message>
        <source>Topics to stay out of</source>
        <translation>回避的话题</translation>
    </message>
    <message>
        <source>Spoilers, for example.</source>
        <translation>比如剧透。</translation>
    </message>
    <message>
        <source>sexual</source>
        <translation>色情</translation>
    </message>
    <message>
        <source>politics</source>
        <translation>政治</translation>
    </message>
    <message>
        <source>self-harm</source>
        <translation>自残</translation>
    </message>
    <message>
        <source>Allow these topics</source>
        <translation>允许这些话题</translation>
    </message>
    <message>
        <source>A viewer can type !forgetme at any time.</source>
        <translation>观众可以随时发送 !forgetme，清除关于自己的记忆。</translation>
    </message>
    <message>
        <source>Remember viewers from one stream to the next</source>
        <translation>下播后也记住观众</translation>
    </message>
    <message>
        <source>Days to keep it</source>
        <translation>保留天数</translation>
    </message>
    <message>
        <source>On this computer</source>
        <translation>本地模型</translation>
    </message>
    <message>
        <source>A name from the list, a hub id or a folder.</source>
        <translation>可以填列表中的名称、Hugging Face 模型 ID 或文件夹。</translation>
    </message>
    <message>
        <source>Speech recognition</source>
        <translation>语音识别</translation>
    </message>
    <message>
        <source>Replies</source>
        <translation>回复生成</translation>
    </message>
    <message>
        <source>Models that do not fit run on the CPU. The rest stays with your game.</source>
        <translation>放不下的模型改用 CPU 运行，剩下的显存留给游戏。</translation>
    </message>
    <message>
        <source>GPU memory, in GB</source>
        <translation>显存上限（GB）</translation>
    </message>
    <message>
        <source>A server for replies</source>
        <translation>回复服务器</translation>
    </message>
    <message>
        <source>A server for the voice</source>
        <translation>语音服务器</translation>
    </message>
    <message>
        <source>Any OpenAI-compatible one, such as Ollama or LM Studio.</source>
        <translation>任何兼容 OpenAI 接口的服务，比如 Ollama 或 LM Studio。</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Window</source>
        <translation>界面</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Hotkeys</source>
        <translation>快捷键</translation>
    </message>
    <message>
        <source>During a stream, they also work while your game has the focus.</source>
        <translation>开播后，即使正在游戏里也能用。</translation>
    </message>
    <message>
        <source>Mute</source>
        <translation>静音</translation>
    </message>
    <message>
        <source>Talk</source>
        <translation>说话</translation>
    </message>
    <message>
        <source>Hold it to speak to the companion.</source>
        <translation>按住后对搭子说话。</translation>
    </message>
    <message>
        <source>Skip</source>
        <translation>跳过</translation>
    </message>
    <message>
        <source>Panic stop</source>
        <translation>紧急停止</translation>
    </message>
    <message>
        <source>Problems</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>Chat activity and replies over time</source>
        <translation>弹幕量和回复的时间线</translation>
    </message>
    <message>
        <source>peak: {0:.0f} comments a minute</source>
        <translation>峰值：每分钟 {0:.0f} 条</translation>
    </message>
    <message>
        <source>On air for</source>
        <translation>直播时长</translation>
    </message>
    <message>
        <source>Comments</source>
        <translation>弹幕数</translation>
    </message>
    <message>
        <source>Answered</source>
        <translation>已回复</translation>
    </message>
    <message>
        <source>Missed</source>
        <translation>漏掉的</translation>
    </message>
    <message>
        <source>New / returning</source>
        <translation>新观众 / 老观众</translation>
    </message>
    <message>
        <source>Reply delay, typical / slow</source>
        <translation>响应时间（通常 / 较慢）</translation>
    </message>
    <message>
        <source>Nothing was missed.</source>
        <translation>一条都没漏。</translation>
    </message>
    <message>
        <source>Nothing was answered.</source>
        <translation>没有回复过弹幕。</translation>
    </message>
    <message>
        <source>Viewers</source>
        <translation>观众</translation>
    </message>
    <message>
        <source>New and returning viewers appear here.</source>
        <translation>新观众和老观众会出现在这里。</translation>
    </message>
    <message>
        <source>Bars: chat activity. Dots: the companion&apos;s replies.</source>
        <translation>柱子是弹幕量，圆点是搭子的回复。</translation>
    </message>
    <message>
        <source>After a stream, this page shows how it went.</source>
        <translation>下播后，可以在这里复盘。</translation>
    </message>
    <message>
        <source>back again</source>
        <translation>老观众</translation>
    </message>
    <message>
        <source>first time here</source>
        <translation>第一次来</translation>
    </message>
    <message>
        <source>Microphone level</source>
        <translation>麦克风音量</translation>
    </message>
    <message>
        <source>Mic off</source>
        <translation>闭麦</translation>
    </message>
    <message>
        <source>The companion says nothing until you unmute it.</source>
        <translation>取消静音之前，搭子不会说话。</translation>
    </message>
    <message>
        <source>Dazi stops listening to you.</source>
        <translation>Dazi 不再听你说话。</translation>
    </message>
    <message>
        <source>Drop the reply that is being said.</source>
        <translation>丢掉正在说的这条回复。</translation>
    </message>
    <message>
        <source>Silence at once, clear the captions and stay muted.</source>
        <translation>立即闭嘴、清空字幕并保持静音。</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Compact view</source>
        <translation>迷你窗口</translation>
    </message>
    <message>
        <source>Stop the stream first.</source>
        <translation>请先停止当前直播。</translation>
    </message>
    <message>
        <source>Dazi is on air. Quit all the same?</source>
        <translation>Dazi 正在直播，仍要退出吗？</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Getting ready…</source>
        <translation>正在准备…</translation>
    </message>
    <message>
        <source>Muted</source>
        <translation>已静音</translation>
    </message>
    <message>
        <source>Not speaking</source>
        <translation>没在说话</translation>
    </message>
    <message>
        <source>Show Dazi</source>
        <translation>显示 Dazi</translation>
    </message>
    <message>
        <source>Assist</source>
        <translation>提词</translation>
    </message>
    <message>
        <source>Co-host</source>
        <translation>搭档</translation>
    </message>
    <message>
        <source>Solo</source>
        <translation>独播</translation>
    </message>
    <message>
        <source>Stays silent, and shows you what to answer next.</source>
        <translation>不出声，只提示你接下来回哪条。</translation>
    </message>
    <message>
        <source>Answers you, and the good comments that you leave.</source>
        <translation>接你的话，也替你回没顾上的好弹幕。</translation>
    </message>
    <message>
        <source>Hosts the stream alone.</source>
        <translation>独自撑起整场直播。</translation>
    </message>
    <message>
        <source>Quiet</source>
        <translation>话少</translation>
    </message>
    <message>
        <source>Normal</source>
        <translation>适中</translation>
    </message>
    <message>
        <source>Chatty</source>
        <translation>话多</translation>
    </message>
    <message>
        <source>System default</source>
        <translation>系统默认</translation>
    </message>
    <message>
        <source>No channel yet</source>
        <translation>还没填直播间</translation>
    </message>
    <message>
        <source>{0} asking</source>
        <translation>{0} 人在问</translation>
    </message>
    <message>
        <source>loading {0}</source>
        <translation>正在加载 {0}</translation>
    </message>
    <message>
        <source>topic: {0}</source>
        <translation>话题：{0}</translation>
    </message>
    <message>
        <source>support: {0}</source>
        <translation>打赏：{0}</translation>
    </message>
    <message>
        <source>sub</source>
        <translation>订阅</translation>
    </message>
    <message>
        <source>resub</source>
        <translation>续订</translation>
    </message>
    <message>
        <source>gift</source>
        <translation>礼物</translation>
    </message>
    <message>
        <source>raid</source>
        <translation>突袭</translation>
    </message>
    <message>
        <source>paid</source>
        <translation>付费留言</translation>
    </message>
    <message>
        <source>super chat</source>
        <translation>醒目留言</translation>
    </message>
    <message>
        <source>member</source>
        <translation>大航海 / 会员</translation>
    </message>
    <message>
        <source>to the companion</source>
        <translation>问搭子的</translation>
    </message>
    <message>
        <source>on topic</source>
        <translation>切题</translation>
    </message>
    <message>
        <source>question</source>
        <translation>提问</translation>
    </message>
    <message>
        <source>worth a reply</source>
        <translation>值得一回</translation>
    </message>
    <message>
        <source>connecting</source>
        <translation>连接中</translation>
    </message>
    <message>
        <source>connected</source>
        <translation>已连接</translation>
    </message>
    <message>
        <source>reconnecting</source>
        <translation>重连中</translation>
    </message>
    <message>
        <source>stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>ended</source>
        <translation>已结束</translation>
    </message>
    <message>
        <source>playing</source>
        <translation>播放中</translation>
    </message>
    <message>
        <source>serving</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>muted</source>
        <translation>已静音</translation>
    </message>
    <message>
        <source>listening</source>
        <translation>收音中</translation>
    </message>
    <message>
        <source>captions only</source>
        <translation>仅字幕</translation>
    </message>
    <message>
        <source>only in this window</source>
        <translation>仅在本窗口有效</translation>
    </message>
    <message>
        <source>lost; trying again</source>
        <translation>已断开，正在重试</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>出错了</translation>
    </message>
    <message>
        <source>Moderator</source>
        <translation>房管</translation>
    </message>
    <message>
        <source>abuse</source>
        <translation>辱骂</translation>
    </message>
    <message>
        <source>spam</source>
        <translation>广告刷屏</translation>
    </message>
    <message>
        <source>link</source>
        <translation>链接</translation>
    </message>
    <message>
        <source>repeat</source>
        <translation>重复</translation>
    </message>
    <message>
        <source>deleted</source>
        <translation>已删除</translation>
    </message>
    <message>
        <source>banned</source>
        <translation>已封禁</translation>
    </message>
    <message>
        <source>timed out</source>
        <translation>已禁言</translation>
    </message>
    <message>
        <source>blocked</source>
        <translation>已拉黑</translation>
    </message>
    <message>
        <source>forgotten</source>
        <translation>已遗忘</translation>
    </message>
    <message>
        <source>never say</source>
        <translation>绝不能说</translation>
    </message>
    <message>
        <source>Reading chat</source>
        <translation>弹幕理解</translation>
    </message>
    <message>
        <source>Fact checking</source>
        <translation>设定检查</translation>
    </message>
    <message>
        <source>unmuted</source>
        <translation>已取消静音</translation>
    </message>
    <message>
        <source>skipped</source>
        <translation>已跳过</translation>
    </message>
    <message>
        <source>chat cleared</source>
        <translation>已清屏</translation>
    </message>
    <message>
        <source>blocked word</source>
        <translation>屏蔽词</translation>
    </message>
    <message>
        <source>contradiction</source>
        <translation>前后矛盾</translation>
    </message>
    <message>
        <source>invented biography</source>
        <translation>编造经历</translation>
    </message>
    <message>
        <source>invented time</source>
        <translation>编造时间</translation>
    </message>
    <message>
        <source>claims your life</source>
        <translation>冒用你的经历</translation>
    </message>
    <message>
        <source>beside the point</source>
        <translation>答非所问</translation>
    </message>
    <message>
        <source>wrong language</source>
        <translation>语言不对</translation>
    </message>
    <message>
        <source>out of character</source>
        <translation>出戏</translation>
    </message>
    <message>
        <source>recites its instructions</source>
        <translation>复述提示词</translation>
    </message>
    <message>
        <source>off limits</source>
        <translation>禁区话题</translation>
    </message>
</context>
</TS>
