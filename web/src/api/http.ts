import { useQuery } from "@tanstack/react-query";
import type { Api } from "./types";

export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly remedy?: Api["ShownRemedy"] | null,
  ) {
    super(message);
  }
}

type Versioned<T> = T & { version: string };

export const segment = encodeURIComponent;

export const isSignedOut = (error: unknown) => error instanceof ApiError && error.status === 401;

/** Whether a save was refused because the file has changed since it was read. */
export const isStale = (error: Error) => error instanceof ApiError && error.status === 412;

export const remedyOf = (error: Error | null) => (error instanceof ApiError ? error.remedy : undefined);

/** A number with more digits than JavaScript holds is kept as text, so that an id is never shown rounded. */
export function parseJson(text: string): unknown {
  if (!/[\d.]{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) => {
    const digits = (spelling: string) => spelling.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
    return typeof value === "number" && context?.source && digits(context.source) !== digits(String(value))
      ? context.source
      : value;
  });
}

async function failureOf(response: Response): Promise<ApiError> {
  const body = (await response.json().catch(() => ({}))) as Partial<Api["ErrorBody"]>;
  return new ApiError(
    response.status,
    body.error?.code ?? "",
    body.error?.message ?? `The server answered with the status ${response.status}.`,
    body.error?.remedy,
  );
}

async function request<T>(
  method: string,
  path: string,
  body: unknown,
  extras: { signal?: AbortSignal; version?: string },
): Promise<T> {
  const raw = body === undefined || body instanceof Blob || body instanceof FormData;
  const headers = new Headers({ Accept: "application/json" });
  const token = /(?:^|; )XSRF-TOKEN=([^;]+)/.exec(document.cookie)?.[1];
  if (token) headers.set("X-XSRF-TOKEN", token);
  if (!raw || body instanceof Blob) headers.set("Content-Type", raw ? "application/octet-stream" : "application/json");
  if (extras.version) headers.set("If-Match", `"${extras.version}"`);
  const response = await fetch(path, {
    method,
    headers,
    body: raw ? body : JSON.stringify(body),
    signal: extras.signal,
    cache: "no-store",
  }).catch(() => {
    throw new ApiError(0, "Unreachable", "The server cannot be reached.");
  });
  if (!response.ok) throw await failureOf(response);
  return parseJson((await response.text()) || "null") as T;
}

export const get = <T>(path: string) => request<T>("GET", path, undefined, {});

export const send = <T = unknown>(method: string, path: string, body?: unknown, signal?: AbortSignal) =>
  request<T>(method, path, body, { signal });

/** Saves only if what is there is still at a version. */
export const saveOver = <T = object>(method: "PUT" | "PATCH", path: string, version: string, body: unknown) =>
  request<Versioned<T>>(method, path, body, { version });

/** @param every how many milliseconds apart to read it again, while the page is visible */
export const useGet = <T>(path: string, every?: number) =>
  useQuery({ queryKey: [path], queryFn: () => get<T>(path), refetchInterval: every });

/** Reads something to edit it: anew each time that the page opens, and never again behind the editor's back. */
export const useFresh = <T>(path: string) =>
  useQuery({ queryKey: [path, "to edit"], queryFn: () => get<T>(path), staleTime: Infinity, gcTime: 0 });
