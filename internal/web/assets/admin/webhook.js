// How the delivery of events stands.
/** @import { ManagedWebhook } from "#graphql" */
import { onPress } from "../lib/action.js";
import { byId, enable, setText, showOnly } from "../lib/dom.js";
import { ago, count } from "../lib/format.js";
import { gql } from "../lib/gql.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/messages.js";
import { keepRefreshing } from "../lib/refresh.js";
import { read, send } from "./staff.js";

const REFRESH_MS = 3000;
const STATUS = gql(
  "{ webhook { ...ManagedWebhook } }",
  gql(`fragment ManagedWebhook on Webhook {
    waitingCount waitingSince failedCount givenUpCount lastFailure lastFailureAt
  }`),
);
const TEST = gql("mutation { webhookTest { failure userErrors { code message field } } }");
const RETRY = gql("mutation { webhookRetry { userErrors { code message field } } }");

/** @param {ManagedWebhook | null} webhook */
function draw(webhook) {
  showOnly({ "webhook-view": true, "no-webhook": !webhook, "webhook-status": webhook });
  if (!webhook) return;
  const { waitingSince, lastFailure, lastFailureAt } = webhook;
  setText("webhook-waiting", count(webhook.waitingCount));
  setText("webhook-oldest", waitingSince ? ago(waitingSince) : t("value.none"));
  setText("webhook-failed", count(webhook.failedCount));
  setText("webhook-given-up", count(webhook.givenUpCount));
  setText(
    "webhook-failure",
    lastFailureAt ? `${lastFailure} · ${ago(lastFailureAt)}` : t("value.none"),
  );
  enable(byId("retry-webhook"), webhook.failedCount > 0);
}

export async function showWebhook() {
  const refresh = async () => draw((await read(STATUS, {})).webhook);
  await refresh();
  keepRefreshing(REFRESH_MS, refresh);
  onPress(byId("test-webhook"), async () => {
    setText("webhook-tested", "");
    const { failure } = (await send(TEST, {})).webhookTest;
    setText("webhook-tested", failure ? t("webhook.refused", { failure }) : t("webhook.taken"));
  });
  onPress(byId("retry-webhook"), async () => {
    await send(RETRY, {});
    toast(t("webhook.retried"));
    await refresh();
  });
}
