// Reading what a page has drawn.

/** How many of a canvas's pixels have exactly this colour, and where their middle is. */
export function patchOf(canvas, color) {
  return canvas.evaluate((element, [red, green, blue]) => {
    const { data, width } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    let [pixels, x, y] = [0, 0, 0];
    for (let at = 0; at < data.length / 4; at++) {
      if (data[at * 4] !== red || data[at * 4 + 1] !== green || data[at * 4 + 2] !== blue) continue;
      pixels++;
      x += at % width;
      y += Math.floor(at / width);
    }
    return { pixels, x: x / pixels, y: y / pixels };
  }, color);
}

/** For `expect.poll`. */
export const pixelsOf = (canvas, color) => async () => (await patchOf(canvas, color)).pixels;

export const pictureOf = (canvas) => canvas.evaluate((element) => element.toDataURL());
