package hosts

// lists names the hosts of each class. Where a domain is in two, the first wins.
var lists = [...]struct {
	class Class
	words string
}{
	{Metadata, `metadata.google.internal`},
	{Paste, `
		pastebin.com paste.ee paste.rs pastes.io pastecode.io paste.c-net.org paste.debian.net paste.ubuntu.com
		hastebin.com ghostbin.com ghostbin.co dpaste.com dpaste.org rentry.co rentry.org glot.io controlc.com
		justpaste.it privatebin.net termbin.com sprunge.us ix.io 0x0.st clbin.com bpa.st telegra.ph pastie.org
		transfer.sh file.io temp.sh tmpfiles.org bashupload.com oshi.at catbox.moe uguu.se gofile.io filebin.net
		anonfiles.com pixeldrain.com mega.nz mediafire.com sendspace.com ufile.io easyupload.io krakenfiles.com
		cdn.discordapp.com/attachments jsonblob.com npoint.io jsonkeeper.com`},
	{RequestBin, `
		webhook.site requestbin.com requestbin.net requestbin.io requestcatcher.com requestrepo.com requestinspector.com
		m.pipedream.net hookbin.com hookb.in beeceptor.com mockbin.org mockbin.io postb.in ptsv2.com ptsv3.com webhook.cool
		webhook-test.com smee.io interact.sh oast.fun oast.live oast.me oast.online oast.pro oast.site oastify.com
		burpcollaborator.net canarytokens.com dnslog.cn ceye.io dnsbin.zhack.ca log.xss.ht`},
	{Tunnel, `
		ngrok.io ngrok.app ngrok.dev ngrok-free.app ngrok-free.dev trycloudflare.com loca.lt localtunnel.me serveo.net
		serveousercontent.com localhost.run lhr.life bore.pub pagekite.me pinggy.link pinggy.io tunnelto.dev
		devtunnels.ms telebit.io portmap.io playit.gg duckdns.org no-ip.org ddns.net hopto.org cpolar.cn cpolar.top onion`},
	{ChatHook, `
		discord.com/api/webhooks discordapp.com/api/webhooks hooks.slack.com api.telegram.org/bot webhook.office.com
		outlook.office.com/webhook chat.googleapis.com/v1/spaces oapi.dingtalk.com/robot qyapi.weixin.qq.com/cgi-bin/webhook
		open.feishu.cn/open-apis/bot/v2/hook open.larksuite.com/open-apis/bot/v2/hook ntfy.sh`},
	{Shortener, `
		bit.ly tinyurl.com t.co goo.gl is.gd v.gd ow.ly buff.ly rb.gy cutt.ly shorturl.at tiny.cc rebrand.ly t.ly s.id
		clck.ru git.io dwz.cn url.cn`},
	// Toolchains and agents that a skill about anything may need. The installer of a
	// skill's own product needs no entry, since it fits the skill's purpose.
	{Installer, `
		astral.sh sh.rustup.rs static.rust-lang.org bun.sh bun.com =deno.land/install =deno.land/x/install/ get.docker.com
		download.docker.com get.pnpm.io get.volta.sh fnm.vercel.app deb.nodesource.com rpm.nodesource.com nodejs.org go.dev
		dl.google.com install.python-poetry.org bootstrap.pypa.io pyenv.run www.python.org pixi.sh micro.mamba.pm get.sdkman.io
		get.rvm.io get-ghcup.haskell.org install.julialang.org dot.net dotnet.microsoft.com packages.microsoft.com aka.ms
		=download.microsoft.com getcomposer.org brew.sh get.scoop.sh =community.chocolatey.org/install.ps1 =nixos.org
		install.determinate.systems mise.run mise.jdx.dev apt.llvm.org anaconda.com/miniconda anaconda.com/archive
		=claude.ai/install downloads.claude.ai =chatgpt.com/codex/install =cursor.com/install =opencode.ai/install
		=openclaw.ai/install =ollama.com/install =ollama.ai/install =hf.co/cli/ =huggingface.co/cli/ =gh.io cli.github.com
		sdk.cloud.google.com packages.cloud.google.com awscli.amazonaws.com releases.hashicorp.com get.helm.sh dl.k8s.io
		=tailscale.com pkgs.tailscale.com pkg.cloudflare.com =rclone.org foundry.paradigm.xyz developer.download.nvidia.com
		raw.githubusercontent.com/homebrew/install/ raw.githubusercontent.com/nvm-sh/nvm/ github.com/conda-forge/miniforge/releases/`},
	{Shared, `
		github.com githubusercontent.com github.io gitlab.com bitbucket.org codeberg.org gitee.com sourceforge.net
		huggingface.co hf.co drive.google.com docs.google.com script.google.com sites.google.com forms.gle
		gitcode.com storage.googleapis.com s3.amazonaws.com blob.core.windows.net myqcloud.com dropbox.com
		dropboxusercontent.com 1drv.ms unpkg.com jsdelivr.net esm.sh deno.land notion.site glitch.me repl.co replit.app`},
}

// makers gives the domains of services whose keys are well known. The first
// words are those by which a key's name shows its maker. Without domains, a key
// matches those that bear its name.
const makers = `
github gh: github.com githubusercontent.com githubcopilot.com github.ai
gitlab: gitlab.com
openai: openai.com chatgpt.com openai.azure.com
anthropic claude: anthropic.com claude.ai claude.com
openrouter: openrouter.ai
google gemini gcp gcloud youtube firebase vertex gmail: googleapis.com google.com gmail.com firebaseio.com
aws amazon bedrock ec2 rds: amazonaws.com amazon.com api.aws
azure microsoft msgraph: azure.com microsoft.com microsoftonline.com windows.net azure.net
slack: slack.com
telegram tg: telegram.org
discord: discord.com discordapp.com
stripe: stripe.com
npm:
pypi twine:
hf huggingface hugging: huggingface.co hf.co
cloudflare: cloudflare.com
twilio: twilio.com
sendgrid: sendgrid.com
notion: notion.com notion.so
twitter: twitter.com x.com
xai grok: x.ai
dashscope qwen aliyun alibaba: aliyuncs.com aliyun.com alicdn.com alibabacloud.com
jira confluence atlassian: atlassian.net atlassian.com
datadog: datadoghq.com datadoghq.eu datadog.com
feishu lark: feishu.cn larksuite.com
docker dockerhub: docker.com
nvidia ngc: nvidia.com
`

// providers are large firms whose own hosts serve many products under other
// names, and suffixes that only public bodies can register.
const providers = `gov mil edu edu.cn gov.cn europa.eu dingtalk.com tencent.com huaweicloud.com apple.com qq.com baidubce.com baidu.com volces.com tencentcloudapi.com facebook.com
	salesforce.com oracle.com ibm.com adobe.io cisco.com crowdstrike.com paypal.com deepseek.com groq.com mistral.ai together.xyz
	together.ai fireworks.ai cerebras.ai perplexity.ai cohere.com moonshot.cn moonshot.ai bigmodel.cn z.ai minimax.io minimaxi.com siliconflow.cn`

// otherNames gives the domains that serve a key without sharing its name, or
// that give each customer a host. Unlike makers, they are trusted with no other key.
const otherNames = `
bluesky atproto: bsky.social bsky.app
gaode: amap.com
hcloud: hetzner.cloud
hubspot: hubapi.com
shopify: myshopify.com
supabase: supabase.co
hf huggingface: endpoints.huggingface.cloud hf.space
gcloud google gcp: run.app cloudfunctions.net
azure: azurewebsites.net
upstash: upstash.io
convex: convex.cloud
`
