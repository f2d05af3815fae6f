/** A page in a fresh profile, signed in by pasting this key. */
export async function signIn(browser, path, key) {
  const page = await browser.open(path, { signedIn: false });
  await page.getByLabel("API key").fill(key);
  await page.keyboard.press("Enter");
  return page;
}
