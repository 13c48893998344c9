import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { toast } from "../ui/toasts";
import { isSignedOut } from "./http";

export const SESSION = "/api/session";

/** Every query's key starts with the path that it reads. A failed change is shown as a toast, unless `showsError`. */
export const cache: QueryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
  queryCache: new QueryCache({
    onError: (error) => {
      if (isSignedOut(error)) void reload(SESSION);
    },
  }),
  mutationCache: new MutationCache({
    onError: (error, _variables, _context, mutation) => {
      if (isSignedOut(error)) void reload(SESSION);
      if (!mutation.meta?.showsError) toast("bad", error.message);
    },
  }),
});

/** Reads again whatever is on screen from this path or under it. A longer key is that of a draft or an answer, and is left alone. */
export function reload(path: string) {
  return cache.invalidateQueries({
    predicate: ({ queryKey }) => queryKey.length === 1 && String(queryKey[0]).startsWith(path),
  });
}
