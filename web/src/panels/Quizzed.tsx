import type { ComponentChildren } from "preact";
import { hide, isHidden, reveal, type Secret } from "../state/quiz.ts";
import { isQuiz } from "../state/view.ts";

interface Props {
  secret: Secret;
  /** What the buttons call it. */
  name: string;
  question: string;
  children: ComponentChildren;
}

/** In a quiz, shows a question in place of its content until that is revealed. One button does both, to keep the focus. */
export function Quizzed({ secret, name, question, children }: Props) {
  const hidden = isHidden(secret);
  return (
    <>
      {hidden && <p>{question} Make a guess first.</p>}
      {isQuiz.value && (
        <p>
          <button type="button" class={hidden ? "primary" : ""} onClick={() => (hidden ? reveal : hide)(secret)}>
            {hidden ? "Reveal" : "Hide"} {name}
          </button>
        </p>
      )}
      {!hidden && children}
    </>
  );
}
