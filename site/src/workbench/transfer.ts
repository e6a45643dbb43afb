// Files to and from the visitor's disk.
import { h } from "../shell/dom";
import { toBase64 } from "./link";
import { python } from "./python";

const LARGEST_UPLOAD_MB = 4;
const DOWNLOAD_GRACE_MS = 60_000;

export function download(name: string, text: string): void {
  // As plain text, some browsers would add .txt to the name.
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
}

export async function readUpload(file: File) {
  if (file.size > LARGEST_UPLOAD_MB << 20) {
    throw new Error(`${file.name}: the file is larger than the limit of ${LARGEST_UPLOAD_MB} MB.`);
  }
  const base64 = toBase64(new Uint8Array(await file.arrayBuffer()));
  return python.readUpload({ name: file.name, base64 });
}
