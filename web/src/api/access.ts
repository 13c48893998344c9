import { reload } from "./cache";
import { send, useGet } from "./http";
import type { Workspace } from "./session";

export interface Credential {
  source: string;
  fields: string[];
  /** False for one that workspace.yaml gives. */
  stored: boolean;
}

/** What a workspace may reach beyond its own folder. */
export interface Grant {
  paths: string[];
  trustedPaths: string[];
  hosts: string[];
  variables: string[];
  workspaces: string[];
  azureIdentity: boolean;
}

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
