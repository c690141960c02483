import { ArrowDownWideNarrow, ListFilter, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useProject } from "../shell/project.ts";
import { useSetParams } from "../shell/use-param.ts";
import { Picker } from "../tasks/picker.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Chooser } from "../ui/chooser.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { useForm } from "../ui/use-form.ts";
import { useHotkeys } from "../ui/use-hotkeys.ts";
import { facets, inWords, OTHER_DAYS, valuesOf } from "./facets.tsx";
import { type FacetName, facetNames, orderNames, useListing } from "./filter-address.ts";

const names = Object.keys(facets) as FacetName[];

export function Filters(): ReactNode {
  const project = useProject();
  const { address, filtered } = useListing();
  const setParams = useSetParams();
  const [open, setOpen] = useState<{ facet?: FacetName }>();
  useHotkeys({ f: () => setOpen({}) });
  return (
    <>
      <Button small look="quiet" icon={ListFilter} onClick={() => setOpen({})}>
        Filter
      </Button>
      {names
        .filter((name) => address[name])
        .map((name) => {
          const facet = facets[name];
          return (
            <span key={name} className="filter-chip">
              <Button small look="quiet" icon={facet.icon} onClick={() => setOpen({ facet: name })}>
                {facet.label}: <b className="truncate">{inWords(facet, address[name], project)}</b>
              </Button>
              <IconButton
                small
                label={`Remove the filter ${facet.label}`}
                icon={X}
                onClick={() => setParams({ [name]: "" })}
              />
            </span>
          );
        })}
      {filtered && (
        <Button
          small
          look="quiet"
          onClick={() => setParams(Object.fromEntries([...facetNames, "view"].map((name) => [name, ""])))}
        >
          Clear filters
        </Button>
      )}
      {open && <FilterChooser first={open.facet} onClose={() => setOpen(undefined)} />}
    </>
  );
}

/** One dialog for both steps, so that the focus goes back to where it was before the first. */
function FilterChooser({ first, onClose }: { first?: FacetName; onClose(): void }): ReactNode {
  const project = useProject();
  const { address } = useListing();
  const setParams = useSetParams();
  const [name, setName] = useState(first);
  // The address follows a moment later, and a second choice must add to the first.
  const [picked, setPicked] = useState<string>();
  if (!name) {
    const choices = names.map((value) => {
      const { label, icon: Icon } = facets[value];
      return { value, label, icon: <Icon /> };
    });
    return (
      <Chooser
        label="Filter by"
        choices={choices}
        onPick={(value) => setName(value as FacetName)}
        onClose={onClose}
      />
    );
  }
  if (picked === OTHER_DAYS) return <DaysDialog name={name} onClose={onClose} />;

  const facet = facets[name];
  const on = valuesOf(facet, picked ?? address[name]);
  const pick = (value: string): void => {
    const adds = facet.several && !facet.alone?.includes(value);
    const others = adds ? on.filter((each) => each !== value && !facet.alone?.includes(each)) : [];
    const next = [...others, ...(adds && on.includes(value) ? [] : [value])].join();
    setPicked(next);
    if (value === OTHER_DAYS) return;
    setParams({ [name]: next });
    if (!adds) onClose();
  };
  const choices = facet.choices(project).map((choice) => ({ ...choice, chosen: on.includes(choice.value) }));
  return <Chooser label={facet.label} choices={choices} onPick={pick} onClose={onClose} />;
}

function DaysDialog({ name, onClose }: { name: FacetName; onClose(): void }): ReactNode {
  const setParams = useSetParams();
  const [from = "", to = ""] = useListing()
    .address[name].split("..")
    .map((day) => (/^\d/.test(day) ? day : ""));
  const form = useForm({
    initial: { from, to },
    submit: async (days) => ({
      data: setParams({ [name]: days.from || days.to ? `${days.from}..${days.to}` : "" }),
    }),
    onDone: onClose,
  });
  return (
    <FormDialog
      title={facets[name].label}
      description="Both days count, and either may be left empty."
      form={form}
      submit="Filter"
      onClose={onClose}
    >
      <div className="form-row">
        <TextField label="First day" type="date" {...form.field("from")} />
        <TextField label="Last day" type="date" {...form.field("to")} />
      </div>
    </FormDialog>
  );
}

const orderChoices = Object.entries(orderNames).map(([value, label]) => ({
  value,
  label,
  icon: <ArrowDownWideNarrow />,
}));

export function OrderPicker(): ReactNode {
  const setParams = useSetParams();
  return (
    <Picker
      label="Order"
      look="quiet"
      value={useListing().order}
      choices={orderChoices}
      onChange={(order) => setParams({ order: order === "MANUAL" ? "" : order.toLowerCase() })}
    />
  );
}
