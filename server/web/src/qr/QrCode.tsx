import { useMemo } from "preact/hooks";
import { encode } from "uqr";
import { t } from "../i18n";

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
