<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="rails" tilewidth="80" tileheight="80" tilecount="4" columns="0">
 <tile id="0">
  <properties>
   <property name="paths" value='[[[0,0,"W"],[0,0,"E"]]]'/>
  </properties>
  <image width="16" height="16" source="straight.png"/>
 </tile>
 <tile id="1">
  <properties>
   <property name="paths" value='[[[0,0,"W"],[4,4,"N"]]]'/>
  </properties>
  <image width="80" height="80" source="curve.png"/>
 </tile>
 <tile id="2">
  <properties>
   <property name="paths" value='[[[0,0,"W"],[4,0,"E"]], [[0,0,"W"],[4,4,"N"]]]'/>
  </properties>
  <image width="80" height="80" source="switch.png"/>
 </tile>
 <tile id="3">
  <properties>
   <property name="paths" value='[[[0,0,"W"],[0,0,"E"]], [[0,0,"S"],[0,0,"N"]]]'/>
  </properties>
  <image width="16" height="16" source="crossing.png"/>
 </tile>
</tileset>
