// Shows a link that the server has made, for the viewer to pass on.

import { element, plainText, richTextNodes } from "../dom.js";

/** @import {ModalDialog} from "../widgets.js" */

/**
 * @param {ModalDialog} dialog
 * @param {{address: string, advice: RichText}} link
 * @param {Catalogue["words"]} words
 */
export function showLink(dialog, { address, advice }, words) {
  const field = element("input", { className: "link", value: address, readOnly: true, dir: "ltr" });
  field.ariaLabel = plainText(advice);
  field.onfocus = () => field.select();
  let label = words.copy;
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(address);
      label = words.copied;
      dialog.refresh();
    } catch {
      field.focus(); // A frame may forbid the clipboard. The viewer can still copy what is selected.
    }
  };
  const buttons = () => [
    { label, key: "copy", tone: "main", press: copy },
    { label: words.close, tone: "quiet", press: () => dialog.close() },
  ];
  dialog.open([words.guestLink], buttons, "link", [element("p", {}, ...richTextNodes(advice)), field]);
}
