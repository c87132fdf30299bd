import type { common as en } from "../en/common";

export const common: typeof en = {
  appName: "茶馆",
  locale: "zh-CN",
  otherLanguage: "English",
  ok: "知道了",
  cancel: "取消",
  close: "关闭",
  back: "返回",
  more: "查看更多",
  retry: "重试",
  loading: "加载中…",
  copy: "复制链接",
  copied: "链接已复制",
  copyByHand: "请长按链接复制",
  qrCode: "链接的二维码",
  scanAdvice: "请用手机相机扫码。微信里打不开时，选「在浏览器打开」。",
  onlyThisMachine: "这个链接只能在本机打开。想让别人加入，请用 --host 0.0.0.0 启动服务器。",
  mute: "关闭声音",
  unmute: "打开声音",
  you: "你",
  bot: (seat) => `机器人${seat}`,
  points: (count) => `${count} 分`,
  coins: (count) => `${count} 金币`,
  list: (items) => items.join("、"),
  duration: (seconds) =>
    seconds < 90
      ? `${Math.ceil(seconds)} 秒`
      : seconds < 5400
        ? `${Math.ceil(seconds / 60)} 分钟`
        : seconds < 172_800
          ? `${Math.ceil(seconds / 3600)} 小时`
          : `${Math.ceil(seconds / 86_400)} 天`,
  secondsLeft: (seconds) => `还剩 ${seconds} 秒`,
  announcement: (admin) => `管理员 ${admin} 的公告`,
  connecting: "正在连接…",
  reconnecting: "连接断了，正在重连…",
  serverRestarting: "服务器正在重启，稍后接着玩。",
  serverFull: "服务器人满了，正在等空位…",
  storageFailing: "服务器暂时无法存档。游戏已暂停，不计时。",
  draining: "服务器即将停机，不再开新局。",
  openElsewhere: "已在别处打开",
  openElsewhereAdvice: "你的账号正在另一个页面或设备上使用。",
  useHere: "在这里继续",
  disconnected: "连接已断开",
  kicked: "管理员断开了你的连接。座位会为你保留几分钟。",
  banned: "这个账号已被管理员封禁。",
  badOrigin: "服务器不接受这个网页地址。请让服务器的管理员把它加入 origins 设置。",
  closedWith: (code) => `服务器关闭了连接（代码 ${code}）。`,
  reconnect: "重新连接",
  cannotLogIn: "无法登录",
  startAfresh: "换个名字重新开始",
  crashed: "页面出了点问题。你的座位还在。",
  reload: "刷新页面",
};
