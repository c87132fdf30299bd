// The remembered login. It is kept twice: Safari deletes what scripts stored after a week without a visit, but not
// a cookie that the server has set. So the page writes the cookie, and asks the server to set it again.
import { isSaved, load, save } from "./storage";

const RENEW_MS = 86_400_000;
const secure = location.protocol === "https:";
/** Cookies know nothing of ports, and reach the paths below theirs. */
const NAME = `${secure ? "__Secure-" : ""}teahouse-${(location.port + new URL(".", location.href).pathname).replace(/\W/g, "-")}`;

function cookie(): string | undefined {
  return new RegExp(`(?:^|; )${NAME}=([\\w-]+)`).exec(document.cookie)?.[1];
}

function setCookie(value: string | undefined): void {
  const seconds = value ? 400 * 86_400 : 0;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store needs https and a new browser
  document.cookie = `${NAME}=${value ?? ""}; Max-Age=${seconds}; SameSite=Strict${secure ? "; Secure" : ""}`;
}

export function rememberedToken(): string | undefined {
  return load<string>("token") ?? cookie();
}

/** With undefined, it forgets. */
export function rememberToken(token: string | undefined): void {
  save("token", token);
  const changed = cookie() !== token;
  if (changed) setCookie(token);
  if (token && (changed || Math.abs(Date.now() - (load<number>("cookieSet") ?? 0)) > RENEW_MS)) {
    save("cookieSet", undefined);
    fetch(".", { method: "HEAD", cache: "no-store", headers: { "Teahouse-Keep": NAME } }).then(
      ({ ok }) => ok && save("cookieSet", Date.now()),
      () => {}, // the next login tries again
    );
  }
}

/** False if the login will be gone after a reload. */
export function isLoginKept(): boolean {
  return isSaved("token") || cookie() !== undefined;
}
