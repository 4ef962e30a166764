import { all, element, on, toast } from "./dom.js";

const AI_LABEL = "\n\n（根据本人原话整理，内容由 AI 生成）";

function textOf(source) {
  if ("value" in source) return source.value;
  const fields = all("textarea", source);
  if (!fields.length) return source.innerText;
  return fields.filter((field) => field.value.trim()).map((field) => `${field.labels[0].textContent}\n${field.value}`).join("\n\n");
}

/** WeChat's browser may refuse the clipboard API but still honour the old command. */
function copyBySelection(text, button) {
  const field = Object.assign(element("textarea", "unseen"), { value: text, readOnly: true });
  button.after(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  button.focus();
  return copied;
}

on("click", "[data-copy]", async (button) => {
  let text = textOf(document.querySelector(button.dataset.copy));
  if (!text) return toast("还没有可以复制的内容。");
  if ("labelled" in button.dataset) text += AI_LABEL;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!copyBySelection(text, button)) return toast("这个浏览器不让自动复制，请长按文字来复制。");
  }
  toast("已复制");
});

on("click", "[data-print]", () => print());
