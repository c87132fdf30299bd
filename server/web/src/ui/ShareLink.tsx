import { useRef } from "preact/hooks";
import { session } from "../client";
import { t } from "../i18n";
import { Later } from "../later";
import { Button } from "./Button";
import { toast } from "./toasts";

/** The players' page's address as another device must type it, followed by a route. */
export function linkTo(route: string): string {
  return (session.greeting?.pageUrls[0] ?? new URL(".", location.href).href) + route;
}

export function QrCode({ text }: { text: string }) {
  return <Later name="qr">{(part) => <part.QrCode text={text} />}</Later>;
}

/** A link as a QR code and as text to copy. */
export function ShareLink({ url }: { url: string }) {
  const field = useRef<HTMLInputElement>(null);
  function copy() {
    field.current?.select(); // plain http has no clipboard API
    toast(document.execCommand("copy") ? t.common.copied : t.common.copyByHand);
  }
  const local = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/.test(url);
  return (
    <div class="stack">
      <QrCode text={url} />
      <p class="faint centred">{local ? t.common.onlyThisMachine : t.common.scanAdvice}</p>
      <input ref={field} readOnly value={url} aria-label={t.common.copy} />
      <Button onPress={copy}>{t.common.copy}</Button>
    </div>
  );
}
