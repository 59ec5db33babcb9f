// Starts `git-ultragit lsp` for every file. The server does all the rest.
"use strict";

const os = require("node:os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

async function start() {
  // Only the user's own settings choose the program, never a workspace's.
  const setting = vscode.workspace.getConfiguration("ultragit").get("path");
  const command = typeof setting === "string" && setting ? setting : "git-ultragit";
  // Started in the workspace, a relative name could find a program that the workspace brought.
  const server = { command, args: ["lsp"], options: { cwd: os.homedir() } };
  client = new LanguageClient("ultragit", "Ultragit", server, {
    documentSelector: [{ scheme: "file" }],
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `Cannot start ${command}. Install Ultragit, or give its full path in the setting ultragit.path.`,
    );
  }
}

async function stop() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  const restart = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration("ultragit.path")) {
      await stop();
      await start();
    }
  });
  context.subscriptions.push(restart);
  await start();
}

module.exports = { activate, deactivate: stop };
