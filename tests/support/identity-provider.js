// npm's oidc-provider on loopback, with Parlour as its one client. Arguments: its port, and Parlour's address.
// Only the sign-in form is ours, since the package's sample pages load a font from the internet.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const [port, parlour] = process.argv.slice(2);
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [
    { client_id: "parlour", client_secret: "secret", redirect_uris: [`${parlour}/accounts/oidc/sso/login/callback/`] },
  ],
  claims: { profile: ["preferred_username"], email: ["email", "email_verified"] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } },
  renderError: (context, error) => (context.body = error),
  findAccount: (context, name) => ({
    accountId: name,
    claims: () => ({ sub: name, preferred_username: name, email: `${name}@example.org`, email_verified: true }),
  }),
});

// Vouches for whatever name is typed. An empty one cancels the sign-in.
async function signIn(request, response) {
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    return response.end('<main><form method="post"><input name="person"></form></main>');
  }
  const accountId = new URLSearchParams(await text(request)).get("person");
  if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

const protocol = provider.callback();
createServer((request, response) => {
  (request.url.startsWith("/interaction/") ? signIn : protocol)(request, response);
}).listen(Number(port), "127.0.0.1");
