import { reload } from "./cache";
import { send, useGet } from "./http";
import type { Workspace } from "./session";
import type { Api } from "./types";

export type Credential = Api["KnownCredential"];

/** What a workspace may reach beyond its own folder. */
export type Grant = Api["Grant"];

export type Connector = Api["ShownConnector"];

/** What the server's connectors say of themselves, and the forms of sign-in. */
export const useConnectors = () => useGet<Api["Connectors"]>("/api/connectors");

export const useCredentials = (workspace: Workspace) => useGet<Credential[]>(`${workspace.api}/credentials`);

export const useGrant = (workspace: Workspace) => useGet<Grant>(`${workspace.api}/grants`);

/** Makes a change, and then reads again what lies under an address. */
export async function change<T = unknown>(shownAt: string, method: string, path: string, body?: unknown) {
  const answer = await send<T>(method, path, body);
  await reload(shownAt);
  return answer;
}

export const saveGrant = (workspace: Workspace, grant: Grant) =>
  change(workspace.api, "PUT", `${workspace.api}/grants`, grant);
