// What Python worked out when the site was built: the fields, the examples and the opening views.

export const manifest = {};

export async function loadManifest() {
  const response = await fetch("logicagent-site.json", { cache: "no-cache" });
  Object.assign(manifest, await response.json());
}
