import com.crawljax.browser.EmbeddedBrowser;
import com.crawljax.browser.EmbeddedBrowser.BrowserType;
import com.crawljax.browser.WebDriverBackedEmbeddedBrowser;
import com.crawljax.core.CrawljaxRunner;
import com.crawljax.core.configuration.BrowserConfiguration;
import com.crawljax.core.configuration.CrawlRules.CrawlRulesBuilder;
import com.crawljax.core.configuration.CrawlRules.FormFillMode;
import com.crawljax.core.configuration.CrawljaxConfiguration;
import com.crawljax.core.configuration.CrawljaxConfiguration.CrawljaxConfigurationBuilder;
import com.google.common.collect.ImmutableSortedSet;
import java.io.File;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openqa.selenium.Keys;
import org.openqa.selenium.UnexpectedAlertBehaviour;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.CommandPayload;
import org.openqa.selenium.remote.DriverCommand;
import org.openqa.selenium.remote.Response;

/** Runs Crawljax until it is done or killed. Arguments: URL CHROMEDRIVER BROWSER WIDTH HEIGHT. */
public final class Crawl {
    /** After each event and each load. */
    private static final long WAIT_MILLISECONDS = 50;

    private Crawl() {}

    private static final class Driver extends ChromeDriver {
        Driver(ChromeDriverService service, ChromeOptions options) {
            super(service, options);
        }

        /** Crawljax backtracks by loading the app again, and expects to find it as it was at first. */
        @Override
        public void get(String url) {
            executeCdpCommand("Storage.clearDataForOrigin", Map.of("origin", url, "storageTypes", "local_storage,indexeddb"));
            super.get(url);
        }

        /** Crawljax cannot read a page with an attribute such as {@code xlink:href}, whose prefix HTML need not declare. */
        @Override
        public String getPageSource() {
            return super.getPageSource().replaceAll("( [a-zA-Z]+):([\\w-]+=\")", "$1-$2");
        }

        /** Prints whether each click and Enter was carried out, since no plugin is told of that. */
        @Override
        protected Response execute(CommandPayload command) {
            boolean isEnter = command.getParameters().get("value") instanceof CharSequence[] keys && keys[0] == Keys.RETURN;
            if (!isEnter && !command.getName().equals(DriverCommand.CLICK_ELEMENT)) {
                return super.execute(command);
            }
            try {
                Response response = super.execute(command);
                System.out.println("acted 1");
                return response;
            } catch (WebDriverException refusal) {
                System.out.println("error: " + refusal.getMessage().lines().findFirst().orElse(""));
                throw refusal;
            }
        }
    }

    /** Crawljax's own way to a browser would download a driver. */
    private static EmbeddedBrowser openBrowser(File chromedriver, String program, int width, int height) {
        ChromeOptions options = new ChromeOptions().setBinary(program);
        options.addArguments("--remote-allow-origins=*");
        options.setUnhandledPromptBehaviour(UnexpectedAlertBehaviour.ACCEPT);
        ChromeDriverService service = new ChromeDriverService.Builder().usingDriverExecutable(chromedriver).build();
        ChromeDriver driver = new Driver(service, options);
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        // A form's token would make every load a new state.
        ImmutableSortedSet<String> ignoredAttributes = ImmutableSortedSet.of("value");
        WebDriverBackedEmbeddedBrowser browser = WebDriverBackedEmbeddedBrowser.withDriver(
                driver, ignoredAttributes, WAIT_MILLISECONDS, WAIT_MILLISECONDS);
        browser.setUSE_CDP(true);
        return browser;
    }

    public static void main(String[] arguments) {
        CrawljaxConfigurationBuilder builder = CrawljaxConfiguration.builderFor(arguments[0]);
        builder.setUnlimitedCrawlDepth().setUnlimitedStates().setUnlimitedRuntime();
        builder.setBrowserConfig(new BrowserConfiguration(BrowserType.CHROME_HEADLESS, 1, () -> openBrowser(
                new File(arguments[1]), arguments[2], Integer.parseInt(arguments[3]), Integer.parseInt(arguments[4]))));

        CrawlRulesBuilder rules = builder.crawlRules();
        rules.clickElementsWithClickEventHandler();
        rules.click("input").withAttribute("type", "checkbox");
        rules.enter("input");
        rules.clickElementsInRandomOrder(true);
        rules.setFormFillMode(FormFillMode.RANDOM);
        rules.waitAfterEvent(WAIT_MILLISECONDS, TimeUnit.MILLISECONDS);
        rules.waitAfterReloadUrl(WAIT_MILLISECONDS, TimeUnit.MILLISECONDS);

        CrawljaxRunner runner = new CrawljaxRunner(builder.build());
        runner.call();
        System.out.println("Crawljax ended: " + runner.getReason());
        // Selenium's threads would keep the JVM alive.
        System.exit(0);
    }
}
