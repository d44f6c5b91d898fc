"""What each service needs, and how to get it."""

KEY_NAMES = {
    "twitch": ("twitch",),
    "youtube": ("youtube",),
    "bilibili": ("bilibili_id", "bilibili_secret", "bilibili_code"),
}
YOUTUBE = (
    "At console.cloud.google.com, make a project, enable YouTube Data API v3, and create an API "
    "key under Credentials. It is free."
)
BILIBILI = (
    "At open-live.bilibili.com, register as a developer for an access key and its secret, and "
    "create a project for its id. Your identity code (身份码) is at play-live.bilibili.com."
)
TWITCH = (
    "At dev.twitch.tv/console/apps, register an application with the client type Public and "
    "http://localhost as its redirect address, and copy its client id."
)
BRIDGE = (
    "Install Social Stream Ninja and open your chat in it. In its settings, turn on "
    '"Send all to POST server" and paste the bridge\'s address.'
)
OR_THE_BRIDGE = "Or give `bridge` as the chat, which needs no key: see `dazi connect bridge`."
