export { TrialsPage as default } from "../../../../trials/trials-page.tsx";
