import { BookmarkPlus, Ellipsis, Pencil, Trash2 } from "lucide-react";
import Router from "next/router";
import { type ReactNode, useState } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import { act, useAction } from "../api/use-action.ts";
import { useProject } from "../shell/project.ts";
import { useSetParams } from "../shell/use-param.ts";
import { useViewer } from "../shell/viewer.ts";
import { Button, IconButton, LinkButton } from "../ui/button.tsx";
import { Confirm, FormDialog } from "../ui/dialog.tsx";
import { CheckField, TextField } from "../ui/fields.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { Problem } from "../ui/problem.tsx";
import { useForm } from "../ui/use-form.ts";
import { addressOf, useListing } from "./filter-address.ts";
import { SavedView, viewPath } from "./view-links.tsx";

const CreateView = graphql(
  "mutation CreateView($input: CreateViewInput!) { view: createView(input: $input) { ...SavedView } }",
  [SavedView],
);
const UpdateView = graphql(
  "mutation UpdateView($input: UpdateViewInput!) { view: updateView(input: $input) { ...SavedView } }",
  [SavedView],
);
const DeleteView = graphql("mutation DeleteView($view: ID!) { deleteView(view: $view) { id } }");

interface ViewProps {
  /** The one that the address began from. */
  view: SavedView | undefined;
  layout: Enum<"ViewLayout">;
}

export function ViewActions({ view, layout }: ViewProps): ReactNode {
  const { key } = useProject();
  const { filter, order, address, filtered } = useListing();
  const setParams = useSetParams();
  const update = useAction(UpdateView);
  const [dialog, setDialog] = useState<"new" | "edit" | "delete">();
  const close = (): void => setDialog(undefined);
  const changed =
    view &&
    (view.layout !== layout ||
      JSON.stringify(addressOf(view.filter, view.orderBy)) !== JSON.stringify(address));

  return (
    <>
      {!view && (filtered || address.order) && (
        <Button small icon={BookmarkPlus} onClick={() => setDialog("new")}>
          Save view
        </Button>
      )}
      {changed && (
        <LinkButton small look="quiet" replace href={viewPath(key, view)}>
          Reset
        </LinkButton>
      )}
      {changed && view.viewerCanEdit && (
        <Button
          small
          pending={update.pending}
          onClick={() => update.run({ input: { view: view.id, filter, orderBy: order, layout } })}
        >
          {view.shared ? "Save for everybody" : "Save changes"}
        </Button>
      )}
      {changed && <Problem refusal={update.refusal} />}
      {view && (
        <Menu align="end" trigger={<IconButton small label="View actions" icon={Ellipsis} />}>
          <MenuItem icon={BookmarkPlus} onClick={() => setDialog("new")}>
            Save as a new view…
          </MenuItem>
          {view.viewerCanEdit && (
            <>
              <MenuItem icon={Pencil} onClick={() => setDialog("edit")}>
                Rename or share…
              </MenuItem>
              <MenuItem icon={Trash2} danger onClick={() => setDialog("delete")}>
                Delete view…
              </MenuItem>
            </>
          )}
        </Menu>
      )}
      {dialog === "new" && <ViewDialog view={undefined} layout={layout} onClose={close} />}
      {dialog === "edit" && view && <ViewDialog view={view} layout={layout} onClose={close} />}
      {dialog === "delete" && view && (
        <Confirm
          title={`Delete the view “${view.name}”?`}
          description={`${view.shared ? "It goes for everybody in the project. " : ""}No task is changed.`}
          action="Delete view"
          danger
          onClose={close}
          onConfirm={async () => {
            const outcome = await act(DeleteView, { view: view.id });
            if (outcome.data) setParams({ view: "" });
            return outcome;
          }}
        />
      )}
    </>
  );
}

function ViewDialog({ view, layout, onClose }: ViewProps & { onClose(): void }): ReactNode {
  const { key, viewerCanSteer } = useProject();
  const { id } = useViewer();
  const { filter, order } = useListing();
  const form = useForm({
    initial: { name: view?.name ?? "", shared: view?.shared ?? false },
    submit: (values, typed) =>
      view
        ? act(UpdateView, { input: { view: view.id, ...typed } })
        : act(CreateView, { input: { project: key, ...values, filter, orderBy: order, layout } }),
    onDone(saved) {
      onClose();
      if (!view) void Router.replace(viewPath(key, saved.view));
    },
  });
  return (
    <FormDialog
      title={view ? "Rename or share the view" : "Save this view"}
      description="A view keeps the filters, the order and the layout, and is listed in the sidebar."
      form={form}
      submit="Save"
      onClose={onClose}
    >
      <TextField label="Name" {...form.field("name")} />
      {viewerCanSteer && (!view || view.owner.id === id) && (
        <CheckField
          label="Share with the project"
          hint="Everybody sees it, and members can change it."
          {...form.field("shared")}
        />
      )}
    </FormDialog>
  );
}
