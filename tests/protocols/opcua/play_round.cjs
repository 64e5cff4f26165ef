// Plays one round of blackjack with node-opcua, and prints what it saw as JSON.
const opcua = require("node-opcua-client");

const [url, userName, password] = process.argv.slice(2);
const PLAYERS_TURN = 3;
const ROUND_OVER = 5;
const id = (name) => `ns=2;s=${name}`;

function good(status) {
  if (!status.isGood()) throw new Error(status.toString());
}

async function play(session) {
  const read = async (name) => (await session.read({ nodeId: id(name) })).value.value;
  const subscription = await session.createSubscription2({ requestedPublishingInterval: 20, publishingEnabled: true });
  const sampling = { samplingInterval: 0, queueSize: 100 };
  const phase = await subscription.monitor({ nodeId: id("phase") }, sampling, opcua.TimestampsToReturn.Both);
  const phases = [];
  phase.on("changed", (data) => phases.push(data.value.value));
  const reached = async (...wanted) => {
    while (!wanted.includes(phases.at(-1))) await new Promise((done) => phase.once("changed", done));
  };
  const write = (nodeId, dataType, value) => ({
    nodeId: id(nodeId),
    attributeId: opcua.AttributeIds.Value,
    value: { value: { dataType, value, arrayType: value.length ? "Array" : "Scalar" } },
  });

  await reached(0);
  good(await session.write(write("command", "UInt16", 1)));
  const stack = new Uint16Array(44);
  stack.set([9, 22, 35, 7, 48]); // 20 against 18, and then the dealer goes bust
  const deal = [write("stack", "UInt16", stack), write("bet", "UInt16", 25), write("command.deal", "Boolean", true)];
  (await session.write(deal)).forEach(good);
  await reached(PLAYERS_TURN);
  const stand = await session.call({ objectId: id("$project"), methodId: id("command.stand()") });
  good(stand.statusCode);
  await reached(ROUND_OVER);

  const browsed = await session.browse(id("$project"));
  const history = await session.readHistoryValue(id("phase"), new Date(1), new Date(Date.now() + 60_000));
  return {
    phases,
    history: history.historyData.dataValues.map((data) => data.value.value),
    tags: browsed.references.map((reference) => reference.browseName.name),
    cards: Array.from(await read("player_cards")).slice(0, 3),
    outcome: await read("outcome"),
    chips: [await read("player_chips"), await read("dealer_chips")],
    unit: (await read("bet#EngineeringUnits")).displayName.text,
  };
}

async function main() {
  const security = userName ? { securityMode: "SignAndEncrypt", securityPolicy: "Basic256Sha256" } : {};
  const client = opcua.OPCUAClient.create({ ...security, connectionStrategy: { maxRetry: 0 } });
  const user = userName ? { type: opcua.UserTokenType.UserName, userName, password } : undefined;
  await client.connect(url);
  const session = await client.createSession(user);
  console.log(JSON.stringify(await play(session)));
  await session.close();
  await client.disconnect();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
