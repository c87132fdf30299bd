// WeChat's sockets and random bytes in the form that `connect` takes.
import type { Options } from "../connection.js";
import type { WebSocketLike } from "../net/socket.js";

type Failed = (result: { errMsg: string }) => void;

interface SocketTask {
  onOpen(listener: () => void): void;
  onMessage(listener: (result: { data: string | ArrayBuffer }) => void): void;
  onClose(listener: (result: { code: number }) => void): void;
  onError(listener: Failed): void;
  send(option: { data: ArrayBuffer; fail: Failed }): void;
  close(option: { fail: Failed }): void;
}

/** The part of `wx` that is used: base library 2.15.0 or later. */
export interface Wx {
  connectSocket(option: { url: string; fail: Failed }): SocketTask;
  getRandomValues(option: {
    length: number;
    success(result: { randomValues: ArrayBuffer }): void;
    fail: Failed;
  }): unknown;
}

const [CONNECTING, OPEN, CLOSED] = [0, 1, 3];

/** `connect(url, wechat(wx))` */
export function wechat(wx: Wx): Options {
  class WebSocket implements WebSocketLike {
    binaryType = "arraybuffer";
    readyState = CONNECTING;
    onmessage: WebSocketLike["onmessage"] = null;
    onclose: WebSocketLike["onclose"] = null;
    onerror: WebSocketLike["onerror"] = null;
    private readonly task: SocketTask;
    // Never at once: `connectSocket` may fail before anyone has been able to listen.
    private readonly fail: Failed = (result) => void Promise.resolve().then(() => this.onerror?.(result));

    constructor(url: string) {
      this.task = wx.connectSocket({ url, fail: this.fail });
      this.task.onOpen(() => {
        if (this.readyState === CLOSED)
          this.close(); // a task cannot be closed while it connects
        else this.readyState = OPEN;
      });
      this.task.onMessage((result) => this.onmessage?.(result));
      this.task.onError(this.fail);
      this.task.onClose((result) => this.onclose?.(result));
    }

    send(data: Uint8Array<ArrayBuffer>): void {
      this.task.send({ data: data.slice().buffer, fail: this.fail });
    }

    close(): void {
      this.readyState = CLOSED;
      this.task.close({ fail() {} });
    }
  }

  return {
    WebSocket,
    randomBytes: (length) =>
      new Promise((resolve, reject) => {
        wx.getRandomValues({
          length,
          success: ({ randomValues }) => resolve(new Uint8Array(randomValues)),
          fail: ({ errMsg }) => reject(new Error(errMsg)),
        });
      }),
  };
}
