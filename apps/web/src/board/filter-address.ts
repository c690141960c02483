import { useRouter } from "next/router";
import type { Enum, graphql } from "../api/graphql.ts";
import { priorityNames } from "../tasks/priority.tsx";
import { isClosed, type Status, statuses } from "../tasks/status.tsx";

export type Filter = ReturnType<typeof graphql.scalar<"ViewFilterInput">>;
export type Order = Enum<"TaskOrder">;

export const dateFacets = ["due", "created", "updated", "closed"] as const;
const handleFacets = ["assignee", "creator", "reviewer"] as const;
export const facetNames = [
  "status",
  "priority",
  "labels",
  "takenBy",
  "kind",
  ...handleFacets,
  ...dateFacets,
] as const;

export type FacetName = (typeof facetNames)[number];
/** The parameters of the address. Several values have commas between them, and a stretch of days is `from..to`. */
export type Address = Record<FacetName | "order", string>;

export const orderNames: Record<Order, string> = {
  MANUAL: "By hand",
  PRIORITY: "Priority",
  DUE: "Due date",
  UPDATED: "Last updated",
  NEWEST: "Newest",
};

/** No handle or day begins so. */
export const [ANY, NONE] = ["_any", "_none"];

const USUAL: Status[] = statuses.filter((status) => status !== "CANCELLED");
const statusSets: Record<string, Status[]> = {
  open: statuses.filter((status) => !isClosed(status)),
  all: statuses,
};
const kinds: Record<string, Filter> = { top: { topLevel: true }, standing: { kind: "STANDING" } };

function among<Value extends string>(values: readonly Value[], given: string): Value[] | undefined {
  const chosen = values.filter((value) => given.split(",").includes(value.toLowerCase()));
  return chosen.length > 0 ? chosen : undefined;
}

function either(given: string): boolean | undefined {
  return given === ANY ? true : given === NONE ? false : undefined;
}

/** A status, priority or kind that means nothing is ignored. Of a handle or a day, the server says what is wrong. */
export function filterAt(address: Address): Filter & { status: Status[] } {
  const { status, labels, takenBy } = address;
  const days = dateFacets.flatMap((name) => {
    const [from, to] = address[name].includes("..") ? address[name].split("..") : [];
    return [
      [`${name}From`, from || undefined],
      [`${name}To`, to || undefined],
    ];
  });
  return {
    status: (Object.hasOwn(statusSets, status) ? statusSets[status] : among(statuses, status)) ?? USUAL,
    priority: among(Object.keys(priorityNames) as Enum<"Priority">[], address.priority),
    labels: labels ? labels.split(",") : undefined,
    taken: either(takenBy),
    takenBy: (either(takenBy) === undefined && takenBy) || undefined,
    hasDueDate: either(address.due),
    ...Object.fromEntries(handleFacets.map((name) => [name, address[name] || undefined])),
    ...Object.fromEntries(days),
    ...(Object.hasOwn(kinds, address.kind) && kinds[address.kind]),
  };
}

export function orderAt(address: Address): Order {
  return among(Object.keys(orderNames) as Order[], address.order)?.[0] ?? "MANUAL";
}

/** The other way. Two addresses that mean the same come out equal. */
export function addressOf(filter: Filter, order: Order): Address {
  const listed = (values: readonly string[] | null | undefined): string => values?.join().toLowerCase() ?? "";
  const some = (wanted: boolean | null | undefined): string => (wanted == null ? "" : wanted ? ANY : NONE);
  const days = (name: (typeof dateFacets)[number]): string => {
    const [from, to] = [filter[`${name}From`], filter[`${name}To`]];
    return from || to ? `${from ?? ""}..${to ?? ""}` : "";
  };
  const status = listed(filter.status ?? statuses);
  return {
    status:
      status === listed(USUAL)
        ? ""
        : (Object.keys(statusSets).find((name) => listed(statusSets[name]) === status) ?? status),
    priority: listed(filter.priority),
    labels: filter.labels?.join() ?? "",
    takenBy: filter.takenBy ?? some(filter.taken),
    kind: filter.topLevel ? "top" : filter.kind === "STANDING" ? "standing" : "",
    assignee: filter.assignee ?? "",
    creator: filter.creator ?? "",
    reviewer: filter.reviewer ?? "",
    due: days("due") || some(filter.hasDueDate),
    created: days("created"),
    updated: days("updated"),
    closed: days("closed"),
    order: order === "MANUAL" ? "" : order.toLowerCase(),
  };
}

export interface Listing {
  filter: ReturnType<typeof filterAt>;
  order: Order;
  address: Address;
  filtered: boolean;
}

/** The filters and the order in the address. */
export function useListing(): Listing {
  const { query } = useRouter();
  const given = Object.fromEntries(
    [...facetNames, "order"].map((name) => [name, [query[name] ?? ""].flat()[0]]),
  ) as Address;
  const [filter, order] = [filterAt(given), orderAt(given)];
  const address = addressOf(filter, order);
  return { filter, order, address, filtered: facetNames.some((name) => address[name]) };
}
