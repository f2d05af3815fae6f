/** How each format's first bytes read in base64. */
const signatures = { iVBORw0KGgo: "png", "/9j/": "jpeg", R0lGOD: "gif", UklGR: "webp" };

/** The data URL of text that is an image, as a data URL or as bare base64. */
export function imageDataUrl(text: string): string | undefined {
  if (text.startsWith("data:image/")) return text;
  const format = Object.entries(signatures).find(([start]) => text.startsWith(start))?.[1];
  return format && text.length > 40 ? `data:image/${format};base64,${text}` : undefined;
}
