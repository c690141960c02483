export { TrialPage as default } from "../../../../trials/trial-page.tsx";
