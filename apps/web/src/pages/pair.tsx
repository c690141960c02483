export { PairPage as default } from "../account/pair-page.tsx";
