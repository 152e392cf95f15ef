// PNG files for tests to upload.

import { crc32, deflateSync } from "node:zlib";

function chunk(type, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** `paint(x, y)` gives a pixel as [red, green, blue, alpha]. */
export function png(width, height, paint) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const row = (_, y) => [0, ...Array.from({ length: width }, (_, x) => paint(x, y)).flat()];
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(Buffer.from(Array.from({ length: height }, row).flat()))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

export const MAGENTA = [255, 0, 255];

/** A sheet with a block of one colour where a hat would be, in every frame. */
export function sheet(color = MAGENTA) {
  return png(96, 128, (x, y) => (x % 32 >= 8 && x % 32 < 24 && y % 32 < 8 ? [...color, 255] : [0, 0, 0, 0]));
}
