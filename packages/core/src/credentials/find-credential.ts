import { type Credential, notFound, permitGlobalAdmin, type Viewer } from "../kernel/index.ts";

/** Oldest first, so the first is the default. */
export function listCredentials(viewer: Viewer): Credential[] {
  permitGlobalAdmin(viewer);
  return viewer.directory.rows.credentials;
}

export function findCredential(viewer: Viewer, id: string): Credential {
  return listCredentials(viewer).find((credential) => credential.id === id) ?? notFound("credential", id);
}
