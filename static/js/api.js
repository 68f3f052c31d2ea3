// Turns the list of routes into Swagger UI, which can send requests.

const explorer = document.getElementById("explorer");
const dark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);

followScheme();
dark.addEventListener("change", followScheme);

SwaggerUIBundle({
  domNode: explorer,
  url: explorer.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null, // it would send the schema's address to another site
  plugins: [() => ({ components: { InfoContainer: () => null } })],
});
