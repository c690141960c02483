import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { useProject } from "../shell/project.ts";
import { useViewer } from "../shell/viewer.ts";
import { Card } from "../ui/card.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { TrialButton } from "./start-trial.tsx";

const Credentials = graphql(`query TrialCredentials { credentials { id name model } }`);

/** The two questions that come with a change of model. */
export function AgentTrials({ handle }: { handle: string }): ReactNode {
  const { key } = useProject();
  const credentials = useRead(Credentials, {}, { pause: !useViewer().globalAdmin }).data?.credentials ?? [];
  const [model, setModel] = useState("");
  const [credential, setCredential] = useState("");
  return (
    <Card title="Try a model" note="On the cases of this agent">
      <div className="form">
        <div className="form-row">
          {credentials.length > 1 && (
            <SelectField
              label="Credential to try"
              options={[
                { value: "", label: "Its own" },
                ...credentials.map(({ id, name }) => ({ value: id, label: name })),
              ]}
              value={credential}
              onChange={setCredential}
            />
          )}
          <TextField
            label="Model to try"
            placeholder={credentials.find(({ id }) => id === credential)?.model}
            hint="The agent keeps its own until you change it above."
            value={model}
            onChange={setModel}
          />
        </div>
        <div className="row wrap">
          <TrialButton
            disabled={!model.trim() && !credential}
            input={{
              project: key,
              agent: handle,
              candidate: { model: model.trim() || null, credential: credential || null },
            }}
            title="Would this model do?"
            description={`@${handle} does its cases again with its own model and with this one. You see how often each passes, and what it costs.`}
          >
            Compare the models
          </TrialButton>
          <TrialButton
            input={{ project: key, agent: handle, prune: true }}
            title="Which rules does its model not need?"
            description="With the model that the agent has now, each rule is left out in turn. Those whose cases pass every time without them come to the admins as a proposal to remove them."
          >
            Find spare rules
          </TrialButton>
        </div>
      </div>
    </Card>
  );
}
