// QR codes are a script of their own: most players scan one, and never show one.
import { parts } from "../later";
import { QrCode } from "./QrCode";

parts.qr = { QrCode };
