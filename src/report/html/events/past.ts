/** By an event's key, the keys of its direct causes and of its line. */
export type Past = Readonly<Record<string, { readonly causes: readonly string[]; readonly line?: string }>>;
