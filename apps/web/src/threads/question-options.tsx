import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Problem } from "../ui/problem.tsx";

const Answer = graphql(
  `mutation Answer($input: AddCommentInput!) { addComment(input: $input) { id task { id waitingOn } } }`,
);

interface Props {
  task: string;
  question: { id: string; options: readonly string[] };
  /** It still waits for an answer, and the viewer may give one. */
  open: boolean;
}

/** The answers that a question offers. A click posts one as the reply. */
export function QuestionOptions({ task, question: { id, options }, open }: Props): ReactNode {
  const answer = useAction(Answer);
  const [chosen, choose] = useState<string>();
  if (options.length === 0) return null;
  const send = (body: string): void => {
    choose(body);
    // One key for the question, so that a second click is no second answer.
    void answer.run({ input: { task, body, replyTo: id, idempotencyKey: `answer ${id}` } });
  };
  return (
    <>
      <fieldset className="question-options" aria-label="Answers" disabled={!open}>
        {options.map((option) => (
          <Button key={option} pending={answer.pending && chosen === option} onClick={() => send(option)}>
            {option}
          </Button>
        ))}
      </fieldset>
      <Problem refusal={answer.refusal} />
    </>
  );
}
