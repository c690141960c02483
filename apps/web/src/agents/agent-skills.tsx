import { Sparkles } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { folderOfProject } from "../memory/places.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { CheckField, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";

const PAGE = 100;

const Skills = graphql(`
  query AgentSkills($key: String!, $handle: String!) {
    project(key: $key) {
      id
      agent(handle: $handle) { id viewerCanEdit skills { choice unknown all { name path description onRequest given } } }
    }
  }
`);
const Choose = graphql(`
  mutation ChooseSkills($agent: ID!, $skills: [String!]) {
    setAgentSkills(agent: $agent, skills: $skills) { id skills { choice unknown all { name path description onRequest given } } }
  }
`);

type Skills = NonNullable<ResultOf<typeof Skills>["project"]["agent"]["skills"]>;
type Skill = Skills["all"][number];

export function AgentSkills({ handle }: { handle: string }): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  const { data, refusal } = useRead(Skills, { key, handle }, { on: ["memory"] });
  const agent = data?.project.agent;
  if (!agent?.skills) return <Waiting refusal={refusal} />;
  if (agent.skills.all.length > 0)
    return <Choice agent={agent.id} skills={agent.skills} editable={agent.viewerCanEdit} />;
  return (
    <Empty
      icon={Sparkles}
      title="This project has no skills yet"
      action={
        viewerCanAdminister && <LinkButton href={`${paths.import(key)}?tab=skills`}>Import skills</LinkButton>
      }
    >
      A skill is a procedure that an agent reads when a task calls for it.
    </Empty>
  );
}

/** The top folder that it lies in, if any. */
const groupOf = ({ name }: Skill): string => name.slice(0, Math.max(0, name.indexOf("/")));

function Choice({
  agent,
  skills: { choice, unknown, all },
  editable,
}: {
  agent: string;
  skills: Skills;
  editable: boolean;
}): ReactNode {
  const folder = folderOfProject(useProject().key);
  const [filter, setFilter] = useState("");
  const [shown, setShown] = useState(PAGE);
  const groups = [...new Set(all.map(groupOf))].sort();
  const comesWith = (skill: Skill, names: string[]): boolean =>
    !skill.onRequest && names.includes(groupOf(skill));
  const chosenGroups = groups.filter((group) => choice?.includes(group));
  const single = all
    .filter((skill) => skill.given && !comesWith(skill, chosenGroups))
    .map(({ name }) => name);
  const form = useForm({
    initial: { every: choice === null, names: [...new Set([...chosenGroups, ...single])] },
    submit: ({ every, names }) => act(Choose, { agent, skills: every ? null : names }),
    onDone: () => toast("Saved. It applies from the next run on."),
  });
  const { every, names } = form.values;
  const has = (skill: Skill): boolean =>
    every ? !skill.onRequest : names.includes(skill.name) || comesWith(skill, names);
  const toggle = (name: string, on: boolean): void => {
    const others = names.filter((each) => each !== name && !each.startsWith(`${name}/`));
    form.set({ names: on ? [...others, name] : others });
  };
  const matching = groups
    .flatMap((group) => all.filter((skill) => groupOf(skill) === group))
    .filter(({ name, description }) =>
      `${name} ${description}`.toLowerCase().includes(filter.trim().toLowerCase()),
    );
  const locked = every || !editable;

  return (
    <>
      <Card title="Skills" note={`It has ${all.filter(has).length} of ${all.length}`}>
        <Form form={form}>
          <CheckField
            label="Give it all of the project's skills"
            hint="Also those that are added later. With fewer, its prompt is shorter and says more of each."
            disabled={!editable}
            {...form.field("every")}
          />
          {unknown.length > 0 && (
            <p className="notice warn">
              Its prompt.md names skills that the project lacks: {unknown.join(", ")}.
            </p>
          )}
          {all.length > 10 && (
            <TextField
              hideLabel
              type="search"
              label="Filter"
              placeholder="Filter"
              value={filter}
              onChange={setFilter}
            />
          )}
          {editable && (
            <FormActions form={form} submit="Save" disabled={!form.dirty}>
              {!every && names.length > 0 && (
                <Button look="quiet" onClick={() => form.set({ names: [] })}>
                  Untick all
                </Button>
              )}
            </FormActions>
          )}
        </Form>
      </Card>
      <ul className="card skill-rows" aria-label="The project's skills">
        {matching.slice(0, shown).flatMap((skill, index) => {
          const group = groupOf(skill);
          const opens = group && (index === 0 || groupOf(matching[index - 1] as Skill) !== group);
          return [
            opens && (
              <li key={`${group}/`} className="skill-group">
                <label>
                  <input
                    type="checkbox"
                    disabled={locked}
                    checked={every || names.includes(group)}
                    onChange={({ target }) => toggle(group, target.checked)}
                  />
                  All in {group}
                </label>
              </li>
            ),
            <li key={skill.path}>
              <div className="row">
                <label className="grow">
                  <input
                    type="checkbox"
                    disabled={locked || comesWith(skill, names)}
                    checked={has(skill)}
                    onChange={({ target }) => toggle(skill.name, target.checked)}
                  />
                  {skill.name}
                </label>
                {skill.onRequest && <span className="chip">Only if ticked</span>}
                <Link
                  className="link"
                  prefetch={false}
                  aria-label={`Read ${skill.name}`}
                  href={paths.file(`${folder}/${skill.path}`)}
                >
                  Read
                </Link>
              </div>
              <p className="muted skill-about" dir="auto">
                {skill.description}
              </p>
            </li>,
          ];
        })}
        {matching.length === 0 && <li className="muted">No skill has these words.</li>}
        {matching.length > shown && (
          <li>
            <Button small onClick={() => setShown(shown + 2 * PAGE)}>
              Show more
            </Button>
          </li>
        )}
      </ul>
    </>
  );
}
