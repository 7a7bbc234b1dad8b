; One lamp, above and to the left of the viewer.
;
; The lamp stands still while the mesh turns. Turning the lamp the other way
; comes to the same, and is one vector instead of thousands of normals.

%ifndef LIGHT_INC
%define LIGHT_INC

%include "lib/clamp.inc"
%include "lib/normal.inc"
%include "lib/slope.inc"
%include "lib/view.inc"

; Towards the lamp, at length NORMAL_LENGTH. On the screen x runs left and y up.
LAMP_X                  equ 48
LAMP_Y                  equ 58
LAMP_Z                  equ 102

; In shades. They sum to 52 at most, and the texel adds up to 9.
AMBIENT_LIGHT           equ 2
DIFFUSE_LIGHT           equ 29
GLOSS_LIGHT             equ 13
NEARNESS_LIGHT          equ 8

AXIS_LENGTH             equ 1 << 13
COSINE_BITS             equ 6           ; `lights` has every 64th dot product
COSINE_STEPS            equ 256         ; that makes this many on each side of 0
HEAD_ON                 equ 247         ; the step that rounded normals still reach

        section .text

; aim_lamp: sets `lamp` to the lamp's direction as the mesh sees it: its share
; along each of the mesh's turned axes.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP
aim_lamp:
        mov     ax, AXIS_LENGTH
        xor     bx, bx
        xor     cx, cx
        call    lamp_along_axis
        mov     [lamp], al
        xor     ax, ax
        mov     bx, AXIS_LENGTH
        xor     cx, cx
        call    lamp_along_axis
        mov     [lamp + 1], al
        xor     ax, ax
        xor     bx, bx
        mov     cx, AXIS_LENGTH
        call    lamp_along_axis
        mov     [lamp + 2], al
        ret

; lamp_along_axis: the dot product of the lamp and a turned axis.
;   In:       AX, BX, CX = the axis, at length AXIS_LENGTH
;   Out:      AL = the product
;   Clobbers: AH, BX, CX, DX, SI, DI, BP
lamp_along_axis:
        call    rotate_point
        mov     dx, LAMP_X * 256
        imul    dx
        mov     si, dx
        mov     ax, LAMP_Y * 256
        imul    bx
        add     si, dx
        mov     ax, LAMP_Z * 256
        imul    cx
        add     si, dx
        lea     ax, [si + AXIS_LENGTH / 256 / 2]
        mov     cl, 5                   ; divides by AXIS_LENGTH / 256
        sar     ax, cl
        at_most ax, NORMAL_LENGTH
        ret

; light_at: the light on a corner.
;   In:       ES:SI = the corner; BP = 1 if its normal looks our way, else -1;
;             AX = its nearness
;   Out:      AX = the light, with POINT_BITS of fraction
;   Clobbers: BX, CX, DX
light_at:
        mov     dx, (NEARNESS_LIGHT << POINT_BITS) * 256 / UNIT
        imul    dx
        mov     bx, dx
        dot_product lamp, es:si + corner.normal
        imul    bp
        mov     cl, COSINE_BITS
        sar     ax, cl
        xchg    ax, bx
        shl     bx, 1
        add     ax, [lights + COSINE_STEPS * 2 + bx]
        ret

        section .data

; The light for each cosine from -1 to 1, half way from front to back. It wraps
; round into the shadow, as under a bright sky, and a high power adds the gloss.
lights:
%assign step 0
%rep 2 * COSINE_STEPS
  %assign facing step * 1024 / (COSINE_STEPS + HEAD_ON)
  %if facing > 1024
    %assign facing 1024
  %endif
  %assign diffuse facing * facing / 1024
  %assign gloss diffuse
  %rep 4
    %assign gloss gloss * gloss / 1024
  %endrep
  %assign light DIFFUSE_LIGHT * diffuse + GLOSS_LIGHT * gloss
  %assign light light + (AMBIENT_LIGHT + NEARNESS_LIGHT / 2) * 1024
                dw (light << POINT_BITS) / 1024
  %assign step step + 1
%endrep
%undef step
%undef facing
%undef diffuse
%undef gloss
%undef light

        section .bss

lamp:           resb 3

%endif
