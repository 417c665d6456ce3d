<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><name>Clearlooks</name><titleLayout>NLIMC</titleLayout></theme>
  <applications><application type="normal"><maximized>yes</maximized></application></applications>
</openbox_config>
