import { Check, Unplug, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { PairRunner } from "../runners/pair-runner.tsx";
import { Program } from "../runners/runner-query.ts";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useParam } from "../shell/use-param.ts";
import { useViewer } from "../shell/viewer.ts";
import { LinkButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";
import { LimitFields, limitVariables } from "./token-limits.tsx";

const PairingQuery = graphql(
  `query Pairing($code: String!) { pairing(code: $code) { code name origin project readOnly runner { name programs { ...Program } } } }`,
  [Program],
);
const Answer = graphql(`
  mutation AnswerPairing($code: String!, $approve: Boolean!, $expiresAt: DateTime, $project: String, $readOnly: Boolean) {
    answerPairing(code: $code, approve: $approve, expiresAt: $expiresAt, project: $project, readOnly: $readOnly)
  }
`);

type Pairing = ResultOf<typeof PairingQuery>["pairing"];

export function PairPage(): ReactNode {
  const [approved, setApproved] = useState<boolean | "runner">();
  const { data, refusal } = useRead(
    PairingQuery,
    { code: useParam("code") },
    { pause: approved !== undefined },
  );
  return (
    <Page title="Connect a program" width="narrow">
      {approved === "runner" ? (
        <Empty
          icon={Check}
          title="Connected"
          action={<LinkButton href={paths.runners}>Your runners</LinkButton>}
        >
          Leave the runner going in your terminal. Its agents work for as long as it runs.
        </Empty>
      ) : approved === true ? (
        <Empty
          icon={Check}
          title="Connected"
          action={<LinkButton href={paths.account}>Your tokens</LinkButton>}
        >
          You can go back to the program. To disconnect it, revoke its token.
        </Empty>
      ) : approved === false ? (
        <Empty icon={X} title="Declined">
          The program got nothing.
        </Empty>
      ) : data ? (
        <Request pairing={data.pairing} onAnswer={setApproved} />
      ) : refusal?.code === "NOT_FOUND" ? (
        <Empty icon={Unplug} title="Nothing is waiting">
          {refusal.message}
        </Empty>
      ) : (
        <Waiting refusal={refusal} />
      )}
    </Page>
  );
}

function Request({
  pairing,
  onAnswer,
}: {
  pairing: Pairing;
  onAnswer(approved: boolean | "runner"): void;
}): ReactNode {
  const { code, name, origin, readOnly } = pairing;
  const viewer = useViewer();
  const asked = viewer.projects.find(({ key }) => key === pairing.project?.toUpperCase());
  const form = useForm({
    initial: { days: "90", project: asked?.key ?? "", readOnly },
    submit: (limits) => act(Answer, { code, approve: true, ...limitVariables(limits) }),
    onDone: () => onAnswer(true),
  });
  const decline = async (): Promise<void> => {
    const { refusal } = await act(Answer, { code, approve: false });
    if (refusal) toast(refusal.message);
    else onAnswer(false);
  };
  if (pairing.runner)
    return (
      <PairRunner
        {...{ code, name }}
        machine={pairing.runner}
        onPaired={() => onAnswer("runner")}
        onDecline={decline}
      />
    );
  return (
    <Card title={`“${name}” asks to act as you`} note={origin && `from ${origin}`}>
      <Form form={form}>
        <p className="pairing-code mono">{code}</p>
        <p className="muted">
          Go on only if you began this yourself a moment ago, and the program shows the same code. Somebody
          who sent you this link would get what @{viewer.handle} may do.
        </p>
        {pairing.project && !asked && (
          <p className="muted">It asks for {pairing.project}, which is none of your projects.</p>
        )}
        <LimitFields form={form} />
        <FormActions form={form} submit="Connect" cancel="Decline" onCancel={decline} />
      </Form>
    </Card>
  );
}
