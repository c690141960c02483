import { useId, useRef, useState } from "react";
import type { Outcome, Refusal } from "../api/refusal.ts";
import { useDraft } from "./drafts.ts";

export interface Binding<Value> {
  name: string;
  value: Value;
  onChange(value: Value): void;
  refusal?: Refusal;
}

export interface FormState<Values> {
  values: Values;
  set(changes: Partial<Values>): void;
  /** Props for one control: `<TextField label="Name" {...form.field("name")} />`. */
  field<Name extends keyof Values & string>(name: Name): Binding<Values[Name]>;
  /** Something has been typed and not saved. */
  dirty: boolean;
  /** Some of that is in no draft, and would go with the form. */
  unkept: boolean;
  pending: boolean;
  refusal: Refusal | undefined;
  /** The refusal, unless a control shows it. */
  generalRefusal: Refusal | undefined;
  submit(): Promise<void>;
  /** It edits saved values. */
  isSetting: boolean;
  /** For a setting, where typing from an earlier visit was never saved: puts that back into the form. */
  restore: (() => void) | undefined;
  /** Forgets what was typed. */
  reset(): void;
}

interface FormOptions<Values, Data> {
  /** What is typed is kept under this key until it is saved, across reloads too. */
  draft?: string;
  /**
   * In place of `draft`, for a form that shows saved values. What is typed is kept too, but the form always opens
   * with what is in force, and only offers the rest.
   */
  setting?: string;
  /** Fields that are never stored. */
  secrets?: (keyof Values)[];
  /** May change, as the server's values do: only the fields that were typed in stay as they are. */
  initial: Values;
  /** Where settings are saved, send only `typed`: the other values may be older than what somebody else has saved. */
  submit(values: Values, typed: Partial<Values>): Promise<Outcome<Data>>;
  /** What is typed while the form is being sent is kept, and these values with it. */
  afterSaving?(sent: Values): Partial<Values>;
  onDone?(data: Data): void;
}

export function useForm<Values extends object, Data>(options: FormOptions<Values, Data>): FormState<Values> {
  const id = useId();
  const stored = useDraft<Partial<Values>>(options.draft ?? options.setting ?? id);
  const [unstored, setUnstored] = useState<Partial<Values>>();
  /** What has been typed since the form was sent. */
  const later = useRef<Partial<Values>>({});
  const [state, setState] = useState<{ pending: boolean; refusal?: Refusal }>({ pending: false });
  const sending = useRef(false);
  const drafted = options.setting ? undefined : stored.value;
  const typed = { ...drafted, ...unstored } as Partial<Values>;
  const values = { ...options.initial, ...typed };
  const { pending, refusal } = state;
  const shown = new Set<string>();

  const set = (changes: Partial<Values>): void => {
    Object.assign(later.current, changes);
    if (options.setting && !unstored) stored.set(undefined);
    for (const [name, value] of Object.entries(changes)) {
      const kept = (options.draft ?? options.setting) && !options.secrets?.includes(name as keyof Values);
      if (kept) stored.set({ ...stored.get(), [name]: value } as Partial<Values>);
      if (!kept || options.setting)
        setUnstored((before) => ({ ...before, [name]: value }) as Partial<Values>);
    }
  };
  const reset = (): void => {
    stored.set(undefined);
    setUnstored(undefined);
    setState({ pending: false });
  };

  return {
    values,
    set,
    reset,
    pending,
    refusal,
    dirty: drafted !== undefined || unstored !== undefined,
    unkept: unstored !== undefined,
    isSetting: options.setting !== undefined,
    restore: options.setting && stored.value && !unstored ? () => setUnstored(stored.value) : undefined,
    get generalRefusal() {
      return refusal?.field && shown.has(refusal.field) ? undefined : refusal;
    },
    field(name) {
      shown.add(name);
      return {
        name,
        value: values[name],
        onChange: (value) => set({ [name]: value } as unknown as Partial<Values>),
        refusal: refusal?.field === name ? refusal : undefined,
      };
    },
    async submit() {
      if (sending.current) return;
      sending.current = true;
      later.current = {};
      setState({ pending: true });
      const outcome = await options.submit(values, typed).finally(() => {
        sending.current = false;
      });
      if (outcome.refusal) return setState({ pending: false, refusal: outcome.refusal });
      const unsent = later.current;
      later.current = {};
      reset();
      if (Object.keys(unsent).length > 0) set({ ...options.afterSaving?.(values), ...unsent });
      options.onDone?.(outcome.data);
    },
  };
}
