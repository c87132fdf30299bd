import { useMemo, useRef } from "preact/hooks";
import { encode } from "uqr";
import { session } from "../client";
import { t } from "../i18n";
import { Button } from "./Button";
import { toast } from "./toasts";

/** The players' page's address as another device must type it, followed by a route. */
export function linkTo(route: string): string {
  return (session.greeting?.pageUrls[0] ?? new URL(".", location.href).href) + route;
}

export function QrCode({ text }: { text: string }) {
  const { size, path } = useMemo(() => {
    const { size, data } = encode(text, { ecc: "M", border: 3 });
    const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
    return { size, path: squares.join("") };
  }, [text]);
  return (
    <svg
      class="qr-code"
      viewBox={`0 0 ${size} ${size}`}
      role="img"
      aria-label={t.common.qrCode}
      shape-rendering="crispEdges"
    >
      <path d={path} />
    </svg>
  );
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
