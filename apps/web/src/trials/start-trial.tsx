import { Coins, FlaskConical } from "lucide-react";
import Router from "next/router";
import { type ComponentProps, type ReactNode, useState } from "react";
import { graphql, type VariablesOf } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { paths } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { counted, dollars, short } from "../ui/numbers.ts";
import { Problem } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";

const Estimate = graphql(`
  query TrialEstimate($input: StartTrialInput!) { trialEstimate(input: $input) { replays tokens cost tokensLeft cases { id } } }
`);

const Start = graphql(`mutation StartTrial($input: StartTrialInput!) { startTrial(input: $input) { id } }`);

export type TrialInput = VariablesOf<typeof Start>["input"];

interface StartProps {
  input: TrialInput;
  title: string;
  description: string;
  /** Without it, the trial's page opens. */
  onStarted?(id: string): void;
}

export function TrialButton({
  input,
  title,
  description,
  onStarted,
  ...button
}: StartProps & ComponentProps<typeof Button>): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button icon={FlaskConical} {...button} onClick={() => setAsking(true)} />
      {asking && (
        <StartTrial {...{ input, title, description, onStarted }} onClose={() => setAsking(false)} />
      )}
    </>
  );
}

/** No trial starts before its estimate has been shown. */
function StartTrial({
  title,
  description,
  onStarted,
  onClose,
  ...props
}: StartProps & { onClose(): void }): ReactNode {
  const form = useForm({
    initial: { repeats: 5 as number | null },
    submit: ({ repeats }) => act(Start, { input: { ...props.input, repeats } }),
    onDone({ startTrial: { id } }) {
      onClose();
      if (onStarted) onStarted(id);
      else void Router.push(paths.trial(props.input.project, id));
    },
  });
  const { data, refusal } = useRead(Estimate, { input: { ...props.input, repeats: form.values.repeats } });
  const estimate = refusal ? undefined : data?.trialEstimate;
  const tooMuch = estimate && estimate.tokens > estimate.tokensLeft;
  return (
    <FormDialog
      title={title}
      description={description}
      form={form}
      submit="Start the trial"
      disabled={!estimate}
      onClose={onClose}
    >
      <NumberField
        label="Repeats"
        min={1}
        hint="Of each case on each side. Five find a large effect, and a small one takes far more."
        {...form.field("repeats")}
      />
      <div className="trial-estimate" aria-live="polite">
        {estimate && (
          <p className={tooMuch ? "notice warn" : "notice"}>
            <Coins />
            <span>
              {props.input.bisect || props.input.prune ? "Up to " : ""}
              {counted(estimate.replays, "replay")} of {counted(estimate.cases.length, "case")}:{" "}
              <strong>
                about {short(estimate.tokens)} tokens
                {estimate.cost !== null && ` (${dollars(estimate.cost)})`}
              </strong>
              . Today's budget has {short(estimate.tokensLeft)} left.
              {tooMuch && " Once that is spent, the trial and all real work wait until tomorrow."}
            </span>
          </p>
        )}
        {!estimate && (refusal ? <Problem refusal={refusal} /> : <Waiting />)}
      </div>
    </FormDialog>
  );
}
