// Sets up the chat's text box, with command suggestions and file upload by button or drop.

import { byId, element } from "../../page/dom.js";

/**
 * @param {object} page
 * @param {(text: string) => Promise<boolean>} page.say whether the bot took the line, which otherwise stays for another try
 * @param {(file: File) => void} page.upload
 * @param {() => Record<string, string>} page.commands
 */
export function setUpComposer({ say, upload, commands }) {
  const [form, list] = ["composer", "commands"].map(byId);
  const [line, file] = /** @type {HTMLInputElement[]} */ (["line", "file"].map(byId));

  /** @param {string} text */
  async function send(text) {
    list.hidden = true;
    line.value = "";
    if (!(await say(text))) line.value ||= text;
  }

  function suggest() {
    const typed = /^\/(\S*)$/.exec(line.value.toLowerCase());
    const found = Object.entries(commands()).filter(([name]) => typed && name.startsWith(typed[1]));
    list.hidden = !found.length;
    list.replaceChildren(
      ...found.map(([name, about]) => {
        const onclick = () => {
          line.value = `/${name} `;
          list.hidden = true;
          line.focus();
        };
        return element("button", { type: "button", onclick }, element("strong", {}, `/${name}`), about);
      }),
    );
  }

  line.addEventListener("input", suggest);
  form.addEventListener("keydown", (event) => event.key === "Escape" && (list.hidden = true));
  addEventListener("pointerdown", (event) => event.composedPath().includes(form) || (list.hidden = true));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (line.value.trim()) send(line.value);
  });

  byId("attach").addEventListener("click", () => file.click());
  file.addEventListener("change", () => {
    if (file.files?.length) upload(file.files[0]);
    file.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    upload(event.dataTransfer.files[0]);
  });
}
