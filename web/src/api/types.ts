import type { components } from "./schemas";

/** The API's bodies, by their names in /api/openapi. */
export type Api = components["schemas"];

/** A body in which some fields are known more exactly than the API describes them. */
export type Narrowed<T, Fields extends Partial<T>> = Omit<T, keyof Fields> & Fields;
