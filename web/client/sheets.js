// Loads each sheet once, however many figures wear it.

const KEPT = 1024;

/** @type {Map<string, Promise<HTMLImageElement>>} Least recently used first. */
const sheets = new Map();

/** @param {string} url */
export function loadSheet(url) {
  const sheet = sheets.get(url) ?? fetchImage(url);
  sheets.delete(url);
  sheets.set(url, sheet);
  if (sheets.size > KEPT) {
    const [oldest] = sheets.keys();
    sheets.delete(oldest);
  }
  return sheet;
}

/**
 * @param {string} url
 * @returns {Promise<HTMLImageElement>}
 */
function fetchImage(url) {
  return new Promise((resolve, reject) => {
    const image = new Image();
    // Without CORS, a canvas that another site draws this on could not be exported.
    image.crossOrigin = "anonymous";
    image.onload = () => resolve(image);
    image.onerror = () => {
      sheets.delete(url);
      reject(new Error(`the sheet ${url} did not load`));
    };
    image.src = url;
  });
}
