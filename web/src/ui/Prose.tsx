/** The engine's and the lessons' sentences put code between backticks. All of it stays text. */
export function Prose({ text }: { text: string }) {
  return <>{text.split("`").map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}</>;
}
