// Colours for LLVM IR. Only the engine reads it for meaning.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

/** A local or global name, an attribute group or a metadata node. */
export const NAME = /[%@](?:"[^"]*"|[-\w$.]+)|[#!]\d+/;

const TOKENS: [RegExp, string | null][] = [
  [/^\s+/, null],
  [/^;.*/, "comment"],
  [/^%(?:"[^"]*"|[-\w$.]+)/, "variableName"],
  [/^@(?:"[^"]*"|[-\w$.]+)/, "className"],
  [/^[#!][-\w$.]*/, "meta"],
  [/^c?"[^"]*"?/, "string"],
  [/^[-\w$.]+:(?=\s*(?:;|$))/, "labelName"],
  [
    /^(?:f?0x[\da-zA-Z.+-]+|[-+]?\d+(?:\.\d*)?(?:e[-+]?\d+)?|(?:true|false|null|undef|poison|zeroinitializer)\b)/,
    "number",
  ],
  [/^(?:i\d+|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|void|ptr|label|metadata|token|vscale|x)\b/, "typeName"],
  [/^(?:nnan|ninf|nsz|arcp|contract|afn|reassoc|fast|nsw|nuw|exact|disjoint|nneg|nofpclass)\b/, "modifier"],
  [/^[\w.]+/, "keyword"],
];

const language = StreamLanguage.define({
  name: "llvm",
  token(stream) {
    const token = TOKENS.find(([pattern]) => stream.match(pattern));
    if (!token) stream.next();
    return token?.[1] ?? null;
  },
  languageData: { commentTokens: { line: ";" } },
});

const colours = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], class: "token-comment" },
  { tag: [tags.className, tags.labelName], class: "token-global" },
  { tag: [tags.string, tags.number], class: "token-constant" },
  { tag: tags.typeName, class: "token-type" },
  { tag: tags.modifier, class: "token-flag" },
  { tag: tags.keyword, class: "token-keyword" },
]);

export const llvmLanguage = [language, syntaxHighlighting(colours)];
