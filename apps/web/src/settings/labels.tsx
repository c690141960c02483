import { Pencil, Trash2 } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { paths } from "../shell/paths.ts";
import { type Project, useProject } from "../shell/project.ts";
import { LabelDot } from "../tasks/labels.tsx";
import { Picker } from "../tasks/picker.tsx";
import { IconButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";

const UpdateLabel = graphql(
  "mutation UpdateLabel($input: UpdateLabelInput!) { updateLabel(input: $input) { id name colour } }",
);
const DeleteLabel = graphql("mutation DeleteLabel($label: ID!) { deleteLabel(label: $label) { id } }");

type Label = Project["labels"][number];

const colours: Enum<"LabelColour">[] = [
  "GREY",
  "RED",
  "ORANGE",
  "YELLOW",
  "GREEN",
  "TEAL",
  "BLUE",
  "PURPLE",
  "PINK",
];
const colourChoices = colours.map((value) => ({
  value,
  label: value[0] + value.slice(1).toLowerCase(),
  icon: <LabelDot colour={value} />,
}));

export function Labels(): ReactNode {
  const { key, labels, viewerCanSteer, viewerCanAdminister } = useProject();
  const [open, setOpen] = useState<{ label: Label; deleting?: boolean }>();
  const close = (): void => setOpen(undefined);
  return (
    <Card title="Labels" note="A label is made by giving it to a task." flush={labels.length > 0}>
      {labels.length === 0 && <p className="faint">None yet. Press L on a task's page to add the first.</p>}
      <div className="rows">
        {labels.map((label) => (
          <div key={label.id} className="row">
            <LabelDot colour={label.colour} />
            <span className="grow truncate">{label.name}</span>
            <Link
              className="link"
              prefetch={false}
              aria-label={`Tasks with ${label.name}`}
              href={`${paths.list(key)}?${new URLSearchParams({ status: "all", labels: label.name })}`}
            >
              Tasks
            </Link>
            {viewerCanSteer && (
              <IconButton
                small
                label={`Edit ${label.name}`}
                icon={Pencil}
                onClick={() => setOpen({ label })}
              />
            )}
            {viewerCanAdminister && (
              <IconButton
                small
                label={`Delete ${label.name}`}
                icon={Trash2}
                onClick={() => setOpen({ label, deleting: true })}
              />
            )}
          </div>
        ))}
      </div>
      {open && !open.deleting && <EditLabel label={open.label} onClose={close} />}
      {open?.deleting && (
        <Confirm
          title={`Delete the label “${open.label.name}”?`}
          description="It is taken off every task that has it. This cannot be undone."
          action="Delete label"
          danger
          onConfirm={() => act(DeleteLabel, { label: open.label.id })}
          onClose={close}
        />
      )}
    </Card>
  );
}

function EditLabel({ label: { id, name, colour }, onClose }: { label: Label; onClose(): void }): ReactNode {
  const form = useForm({
    initial: { name, colour },
    submit: (_, typed) => act(UpdateLabel, { input: { label: id, ...typed } }),
    onDone: onClose,
  });
  return (
    <Dialog title="Edit the label" onClose={onClose}>
      <Form form={form}>
        <TextField label="Name" {...form.field("name")} />
        <FormActions form={form} submit="Save" onCancel={onClose}>
          <Picker
            label="Colour"
            value={form.values.colour}
            choices={colourChoices}
            onChange={(colour) => form.set({ colour })}
          />
        </FormActions>
      </Form>
    </Dialog>
  );
}
